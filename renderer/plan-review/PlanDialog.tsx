import { Hammer, Pencil, RefreshCw } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { PlanVersion } from '@shared/model/plan';
import { Status } from '../card/Status';
import { call } from '../state/api';
import { useAttempt } from '../state/attempt';
import { useCard } from '../state/board';
import { useStored } from '../state/stored';
import { useTaskRequest } from '../state/use-request';
import { closeDialog } from '../state/view';
import { Button, Segments } from '../ui/Button';
import { Dialog, SUBMIT_KEYS } from '../ui/Dialog';
import { Select } from '../ui/Form';
import { Markdown } from '../ui/Markdown';
import { MarkdownEditor } from '../ui/MarkdownEditor';
import { Await, Failed, Loading, Notice } from '../ui/States';
import { CommandsToRun } from './CommandsToRun';
import { Critique } from './Critique';
import { PlanDiff } from './PlanDiff';

function optionFor({ version, author }: PlanVersion, approvedVersion?: number | null): [value: string, label: string] {
  const parts = [`Version ${version}`, author === 'person' && 'your edit', version === approvedVersion && 'approved'];
  return [String(version), parts.filter(Boolean).join(', ')];
}

export function PlanDialog({ id, dropped }: { id: string; dropped?: { order?: number } | undefined }): ReactNode {
  const card = useCard(id);
  const plan = useTaskRequest('plan.show', { id });
  const detail = useTaskRequest('task.detail', { id });
  const critique = detail.data?.task.critique;
  const [chosen, choose] = useState<number | null>(null);
  const [view, setView] = useState<'plan' | 'changes'>('plan');
  const [edit, setEdit] = useStored<string>(`draft:plan:${id}`);
  const [feedback, setFeedback] = useStored<string>(`draft:feedback:${id}`);
  const [isBusy, run] = useAttempt();

  const versions = plan.data?.versions ?? [];
  const latest = versions.at(-1);
  const shown = versions.find(({ version }) => version === chosen) ?? latest;
  const previous = shown && versions[versions.indexOf(shown) - 1];
  const awaitsApproval = card?.ralphStatus === 'awaitingapproval';
  const isPlanning = card?.ralphStatus === 'planning';
  const note = feedback?.trim() || undefined;
  const isEditing = awaitsApproval && edit !== null;
  const canApprove =
    (awaitsApproval || dropped !== undefined) && !isBusy && shown !== undefined && shown === latest && !isEditing;
  const review = critique && critique.planVersion === shown?.version && !isEditing ? critique : null;

  function approve(): void {
    if (!canApprove) return;
    const { version } = shown;
    void run(
      async () => {
        // Feedback that was typed but not used for a new plan is not lost: the builder gets it.
        if (note) {
          await call('task.note', { id, text: note });
          setFeedback(null);
        }
        const answer = { kind: 'approve-plan', version } as const;
        if (dropped) await call('task.move', { id, column: 'building', order: dropped.order, answer });
        else await call('plan.approve', { id, version });
        closeDialog();
      },
      `Version ${version} approved. Building${note ? ', with your feedback as a note' : ''}.`,
    );
  }
  function saveEdit(): void {
    if (!latest || edit === null) return;
    void run(async () => {
      await call('plan.edit', { id, version: latest.version, markdown: edit });
      setEdit(null);
      choose(null);
    }, 'Saved as a new version');
  }
  function planAgain(): void {
    void run(async () => {
      await call('plan.again', { id, feedback: note });
      setFeedback(null);
      choose(null);
    }, 'Planning again');
  }
  function cancel(): void {
    void run(() => call('task.cancel', { id }).then(closeDialog), 'Cancelled. The work is kept.');
  }

  const editing = (
    <>
      <Button disabled={isBusy} onClick={() => setEdit(null)}>
        Discard
      </Button>
      <Button look="primary" disabled={isBusy} onClick={saveEdit}>
        Save as a new version
      </Button>
    </>
  );
  const deciding = (
    <>
      <Button look="danger" disabled={isBusy} onClick={cancel}>
        Cancel Ralph
      </Button>
      <input
        aria-label="Feedback for the next plan"
        placeholder="Feedback for the next plan (optional)"
        className="control flex-1"
        disabled={!awaitsApproval}
        value={feedback ?? ''}
        onChange={(event) => setFeedback(event.target.value || null)}
      />
      <Button icon={RefreshCw} disabled={isBusy || !awaitsApproval} onClick={planAgain}>
        Run Plan Again
      </Button>
      <Button
        look="primary"
        icon={Hammer}
        title={note ? undefined : SUBMIT_KEYS}
        disabled={!canApprove}
        onClick={approve}
      >
        Approve &amp; Build
      </Button>
    </>
  );
  const hasDecision = awaitsApproval || dropped || isPlanning;

  return (
    <Dialog
      size="large"
      tall
      flush
      title={card?.title ?? 'Plan'}
      footer={isEditing ? editing : hasDecision && deciding}
      onSubmit={isEditing ? saveEdit : note ? planAgain : approve}
    >
      <div
        data-autofocus
        tabIndex={0}
        role="region"
        aria-label="Plan"
        className="flex min-h-0 flex-1 flex-col overflow-y-auto outline-none"
      >
        <div className="bg-panel sticky top-0 flex h-11 shrink-0 items-center gap-2 border-b px-5">
          {shown && !isEditing && (
            <Select
              aria-label="Version"
              className="w-auto text-xs"
              value={String(shown.version)}
              options={versions.toReversed().map((each) => optionFor(each, plan.data?.approvedVersion))}
              onChange={(version) => choose(Number(version) === latest?.version ? null : Number(version))}
            />
          )}
          {previous && !isEditing && (
            <Segments
              label="Plan view"
              value={view}
              options={{ plan: 'Plan', changes: 'What changed' }}
              onChange={setView}
            />
          )}
          {shown && awaitsApproval && !isEditing && (
            <Button small look="quiet" icon={Pencil} disabled={isBusy} onClick={() => setEdit(shown.markdown)}>
              Edit
            </Button>
          )}
          {isEditing && <span className="label">Editing the plan</span>}
          <span className="ml-auto">{card && <Status card={card} />}</span>
        </div>
        <Await request={plan}>
          {() =>
            isEditing ? (
              <div className="flex min-h-0 flex-1 flex-col p-4">
                <MarkdownEditor label="Plan" initial={edit} autoFocus onChange={setEdit} />
              </div>
            ) : !shown ? (
              <Loading />
            ) : (
              <div className="flex items-start gap-5 px-5 py-4">
                <div className="flex min-w-0 flex-[3] flex-col gap-3">
                  {card?.ralphStatus === 'failed' && <Notice tone="danger">{card.stop?.message}</Notice>}
                  {isPlanning && <Notice>An agent is at work on the plan. What it comes up with appears here.</Notice>}
                  {shown !== latest && (
                    <Notice>This is an earlier version. To build it, edit it and save it as the newest.</Notice>
                  )}
                  {shown.feedback && (
                    <p className="text-muted line-clamp-3 text-xs">Made after this feedback: {shown.feedback}</p>
                  )}
                  {view === 'changes' && previous ? (
                    <PlanDiff before={previous.markdown} after={shown.markdown} />
                  ) : (
                    <Markdown verify={shown.verify}>{shown.markdown}</Markdown>
                  )}
                  {awaitsApproval && <CommandsToRun verify={shown.verify} />}
                </div>
                {detail.error !== undefined && <Failed message={detail.error} retry={detail.reload} />}
                {review && (
                  <div className="min-w-0 flex-[2]">
                    <Critique review={review} />
                  </div>
                )}
              </div>
            )
          }
        </Await>
      </div>
    </Dialog>
  );
}
