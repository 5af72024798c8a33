import {
  AlarmClock,
  Ban,
  FileCheck,
  FolderOpen,
  FolderSearch,
  GitMerge,
  GitMergeConflict,
  GitPullRequest,
  GitPullRequestClosed,
  ListChecks,
  MessageSquarePlus,
  Pause,
  Pencil,
  Play,
  RefreshCw,
  Reply,
  RotateCcw,
  ScanEye,
  ShieldCheck,
  SlidersHorizontal,
  SquareCheck,
  Trash2,
} from 'lucide-react';
import { toast } from 'sonner';
import type { Card } from '@shared/model/card';
import type { TaskJson } from '@shared/model/task-json';
import { appStep, isOperationStep, isTakeOver } from '@shared/steps';
import { isActive, isOutdated } from '@shared/task-view';
import { clip, count, dollars, someTitles } from '@shared/text';
import { runsFile, WORKFLOW_KINDS } from '@shared/words';
import { call } from '../state/api';
import { attempt, confirming } from '../state/attempt';
import { useBoard } from '../state/board';
import { locateProject } from '../state/pick-path';
import { review } from '../state/review';
import { pick } from '../state/selection';
import { openDialog, select, showItem, useView } from '../state/view';
import type { Action } from '../ui/Menu';
import { doing, settingGoing, writing } from './doing';
import { offeringUndo, rememberDelete } from './restore';
import { handBack, worktreeActions } from './worktree-actions';

export async function reviewPlan(card: Card): Promise<void> {
  const { selectedId } = useView.getState();
  await select(card);
  useView.setState({ selectedId, dialog: { kind: 'plan', id: card.rootId ?? card.id } });
}

export function deleteTask({ id, title }: Card): Promise<boolean> {
  return attempt(async () => {
    const above = [...useBoard.getState().cards.values()].filter(({ stackedOn }) => stackedOn?.includes(id));
    const built = above.length > 0 ? `, and is built on by ${someTitles(above, 3)}` : '';
    const message = `It has work that is not merged${built}. Anything running is stopped. The trash keeps its branch and uncommitted files.`;
    const request = (confirmed?: true): Promise<unknown> => call('task.delete', { id, confirmed });
    const deleting = confirming(request, () => ({ title: `Delete “${title}”?`, message, action: 'Delete' }));
    rememberDelete(deleting.then((isDeleted) => (isDeleted ? [id] : [])));
    if (!(await deleting)) return;
    document.querySelector('main')?.focus();
    toast(`Deleted “${clip(title, 40)}”`, offeringUndo([id]));
  });
}

/** The new total of a limit that Retry has just raised. The daily cap's is in the top bar. */
function raisedTotal({ stop }: Card, { limits }: TaskJson): string | null {
  if (stop?.isLifted) return null;
  if (stop?.reason === 'max-iterations') return `It may take ${count(limits.iterations.cap, 'iteration')} in all`;
  return stop?.reason === 'budget' && limits.budget ? `It may spend ${dollars(limits.budget.cap)} in all` : null;
}

function resumeLabel({ ralphStatus, hold, canContinue, stop }: Card): string {
  if (stop?.reason === 'needs-input') return 'Resume without an answer';
  if (ralphStatus === 'failed') return 'Retry';
  if (canContinue) return 'Continue';
  if (hold?.kind === 'scheduled') return 'Start now';
  return hold ? 'Try now' : 'Resume';
}

const resume = (card: Card): Action => ({
  label: resumeLabel(card),
  icon: card.ralphStatus === 'failed' ? RotateCcw : Play,
  run: settingGoing(card, async () => {
    const total = raisedTotal(card, await call('task.resume', { id: card.id }));
    if (total) toast.success(total);
    if (card.stop?.reason === 'needs-input') toast('The agent is told to use its own judgement.');
  }),
});

const verify = (card: Card): Action => ({
  label: 'Run the checks',
  icon: ShieldCheck,
  run: doing(card, () => call('changes.verify', { id: card.id })),
});

const start = (card: Card, label: string): Action => ({
  label,
  icon: Play,
  run: settingGoing(card, () => call('task.start', { id: card.id })),
});

export const canStart = ({ column, hold, rootId }: Card): boolean =>
  !rootId && (column === 'backlog' || hold?.kind === 'scheduled');

const startLater = ({ id }: Card, label: string): Action => ({
  label,
  icon: AlarmClock,
  run: () => openDialog({ kind: 'start', ids: [id], isLater: true }),
});

function following(card: Card, isOn: boolean): Action {
  const success = isOn ? 'Its CI, conflicts and reviews go back into the loop' : 'No longer followed';
  return {
    label: isOn ? 'Follow' : 'Stop following',
    icon: isOn ? GitPullRequest : GitPullRequestClosed,
    run: doing(card, () => call('changes.follow', { id: card.id, isOn }), success),
  };
}

function followActions(card: Card): Action[] {
  if (card.pullRequest?.state !== 'open' || card.merged) return [];
  return card.isFollowing ? [following(card, false)] : card.verification ? [following(card, true)] : [];
}

const resolve = (card: Card): Action => ({
  label: 'Resolve with agent',
  icon: GitMergeConflict,
  run: doing(card, () => call('changes.resolve', { id: card.id })),
});

const locate = async ({ id, projectId }: Card): Promise<unknown> =>
  (await locateProject(projectId)) && call('task.resume', { id });

/** The one thing to do about a card that has stopped or is stuck, as its button offers it. */
export function nextStepFor(card: Card): Action | null {
  const { id, stop } = card;
  if (card.rootId) return null;
  if (card.planDrafted) {
    return {
      label: 'Review plan now',
      icon: FileCheck,
      run: doing(card, () => call('plan.reviewNow', { id }).then(() => reviewPlan(card))),
    };
  }
  if (card.canCheckNow)
    return { label: 'Check it now', icon: ShieldCheck, run: doing(card, () => call('task.checkNow', { id })) };
  if (isActive(card) || stop?.isHeldUp) return null;
  if (!stop) {
    if (card.problem?.kind === 'moved-by-agent') return card.canContinue ? resume(card) : start(card, 'Start again');
    if (card.problem?.kind === 'following-ended' || card.problem?.kind === 'ci-failed')
      return { ...following(card, true), label: 'Follow again' };
    if (card.hasNewItems) return { ...resume(card), label: 'Build the new items' };
    const needsResolving = card.conflicts || card.problem?.kind === 'fails-combined';
    if (needsResolving && card.column === 'review') return resolve(card);
    return isOutdated(card.verification) ? verify(card) : null;
  }
  if (stop.reason === 'blocked' && card.conflicts) return resolve(card);
  if (stop.reason === 'repository-missing')
    return { label: 'Locate…', icon: FolderSearch, run: doing(card, () => locate(card)) };
  if (stop.reason === 'permission') return { label: 'See what', icon: ShieldCheck, run: () => select(card, 'log') };
  if (card.signoff === 'architecture')
    return {
      label: 'Read the approaches',
      icon: FileCheck,
      run: () => select(card, 'items').then(() => openDialog({ kind: 'approaches', id })),
    };
  if (stop.itemId)
    return { label: 'See the findings', icon: ListChecks, run: () => showItem(card, stop.itemId ?? null) };
  if (stop.reason === 'signoff' && card.workflow === 'prd')
    return { label: 'Read', icon: FileCheck, run: () => select(card, 'items') };
  if (stop.reason !== 'needs-input') return resume(card);
  const prompt = { title: 'The agent asks', message: stop.message, action: 'Answer and resume' };
  return {
    label: 'Answer',
    icon: Reply,
    run: writing(card, prompt, (answer, attachments) => call('task.resume', { id, answer, attachments })),
  };
}

/** What moves a card along, most likely first. */
export function flowActions(card: Card): Action[] {
  const { id, ralphStatus, stop } = card;
  const viewPlan = card.hasPlan ? [{ label: 'View Plan', icon: FileCheck, run: () => reviewPlan(card) }] : [];
  const cancel = {
    label: 'Cancel Ralph',
    icon: Ban,
    run: doing(card, () => call('task.cancel', { id }), 'Cancelled. The work is kept.'),
  };
  const notePrompt = {
    title: runsFile(card.workflow) ? 'Note for all open items' : 'Note for the next iteration',
    message: 'The loop does not finish before an agent has read it.',
    action: 'Send',
  };
  const note = {
    label: 'Send a note…',
    icon: MessageSquarePlus,
    run: writing(card, notePrompt, (text, attachments) => call('task.note', { id, text, attachments }), 'Note sent'),
  };

  const { rootId, projectId } = card;
  if (rootId) return [{ label: 'Open the whole card', icon: FolderOpen, run: () => select({ id: rootId, projectId }) }];
  if (isTakeOver(card.step)) return [handBack(card), cancel];
  if (card.step && isOperationStep(card.step))
    return appStep(card.step)?.isUncancellable || card.merged ? [] : [cancel];
  if (card.hold?.kind === 'scheduled') return [resume(card), startLater(card, 'Change the time…'), note, cancel];
  if (stop?.isHeldUp) return [note, cancel];
  if (isActive(card)) {
    const pause = {
      label: 'Pause after this iteration',
      icon: Pause,
      run: doing(card, () => call('task.pause', { id })),
    };
    return [
      ...(card.hold?.kind === 'usage-limit' ? [resume(card)] : []),
      card.pausing ? resume(card) : pause,
      note,
      cancel,
    ];
  }
  const startOver = WORKFLOW_KINDS[card.workflow].basis === 'plan' ? [start(card, 'Plan again')] : [];
  if (card.canContinue) return [resume(card), ...startOver];
  const earlierPlan = card.canApprove ? viewPlan : [];
  if (ralphStatus === 'failed') return [resume(card), ...earlierPlan, ...startOver, note, cancel];
  if (stop) return [resume(card), ...earlierPlan, note, cancel];
  if (ralphStatus === 'awaitingapproval') {
    return [
      ...viewPlan,
      {
        label: 'Run Plan Again',
        icon: RefreshCw,
        run: settingGoing(card, () => call('plan.again', { id }), 'Planning again'),
      },
      cancel,
    ];
  }
  if (ralphStatus !== 'completed') return [start(card, 'Start Ralph')];
  if (card.merged) return viewPlan;
  const finish = { label: 'Finish…', icon: GitMerge, run: () => openDialog({ kind: 'finish', id }) };
  const read = { label: 'Review in the whole window', icon: ScanEye, run: () => review(card) };
  return [finish, read, ...viewPlan, ...(card.verification ? [verify(card)] : [])];
}

/** Everything that can be done with a card, in groups. */
export function actionsFor(card: Card): Action[][] {
  const { id } = card;
  if (card.rootId) return [flowActions(card)];
  const later =
    card.column === 'backlog' ? [startLater(card, card.canContinue ? 'Continue later…' : 'Start later…')] : [];
  return [
    [...flowActions(card), ...later, ...followActions(card)],
    worktreeActions(card),
    [
      { label: 'Select', icon: SquareCheck, run: () => pick([id], id) },
      {
        label: 'Edit spec',
        icon: Pencil,
        run: () => select(card, 'spec').then(() => useView.setState({ isEditingSpec: true })),
      },
      { label: 'Task settings…', icon: SlidersHorizontal, run: () => openDialog({ kind: 'task-settings', id }) },
      { label: 'Delete', icon: Trash2, danger: true, run: () => deleteTask(card) },
    ],
  ];
}
