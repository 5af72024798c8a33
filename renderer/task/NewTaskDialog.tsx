import { Play } from 'lucide-react';
import { useDeferredValue, type ClipboardEvent, type ReactNode } from 'react';
import { LIMITS } from '@shared/limits';
import type { Project } from '@shared/model/settings';
import type { CardList } from '@shared/model/views';
import { isSameValue } from '@shared/sharing';
import { count } from '@shared/text';
import { actOn } from '../card/several';
import { call } from '../state/api';
import { attempt, useAttempt } from '../state/attempt';
import { clearDraftFiles, namesOf, useDraftFiles } from '../state/draft-files';
import { readStored, useStored } from '../state/stored';
import { useRequest } from '../state/use-request';
import { closeDialog, select, useView } from '../state/view';
import { AttachButton, AttachedFiles, FileZone } from '../ui/Attachments';
import { Button, Segments } from '../ui/Button';
import { Dialog, SUBMIT_KEYS } from '../ui/Dialog';
import { Choice } from '../ui/Form';
import { MarkdownEditor } from '../ui/MarkdownEditor';
import { ListPreview } from './ListPreview';
import { SPEC_HINT, TaskProperties, type Properties } from './TaskFields';

interface Draft extends Omit<Properties, 'runUntil'>, Partial<Pick<Properties, 'runUntil'>> {
  title: string;
  /** For a list, its text. */
  spec: string;
  isList?: boolean;
  by?: CardList['by'];
  isChained?: boolean;
}

const BLANK: Draft = { title: '', spec: '', workflow: 'ralph', estimate: null, priority: null, after: [] };

export function NewTaskDialog({ project }: { project: Project }): ReactNode {
  const draftKey = `draft:new:${project.id}`;
  const [stored, store] = useStored<Draft>(draftKey);
  const attaching = useDraftFiles(draftKey);
  const [isBusy, run] = useAttempt();
  const draft = stored ?? BLANK;
  const { title, spec, isList = false, by, isChained = false, runUntil, ...properties } = draft;
  const change = (fields: Partial<Draft>): void => store({ ...draft, ...fields });
  const text = useDeferredValue(spec);
  const list = useRequest('batch.read', isList ? { text, by } : null, { subject: 'list' });
  const cards = isList ? (list.data?.cards.length ?? 0) : Number(title.trim() !== '');
  const canAdd = !isBusy && !attaching.isBusy && cards > 0;
  const canStart = canAdd && spec.trim() !== '';

  function close(): void {
    // The answer may come late, when the user has begun on the next task.
    if (!isSameValue(readStored(draftKey, null), stored)) return;
    store(null);
    clearDraftFiles(draftKey);
    if (useView.getState().dialog?.kind === 'new-task') closeDialog();
    // A search or a filter would hide what is new.
    useView.setState({ search: '', filter: 'all' });
  }

  const add = (starts: boolean): Promise<boolean> =>
    run(async () => {
      const fields = {
        project: project.id,
        ...properties,
        settings: runUntil && { runUntil },
        attachments: namesOf(attaching.files),
      };
      if (isList) {
        const { added } = await call('batch.add', { ...fields, text: spec, by, isChained });
        close();
        return starts && actOn(added, { kind: 'start' });
      }
      const task = await call('task.add', { ...fields, title, spec });
      close();
      if (starts && (await attempt(() => call('task.start', { id: task.id })))) await select(task, 'log');
    });

  /** A title has one line, so several are taken for a list. */
  function onPaste(event: ClipboardEvent): void {
    const pasted = event.clipboardData.getData('text');
    if (!pasted.trim().includes('\n')) return;
    event.preventDefault();
    change({ isList: true, spec: [spec, pasted].filter(Boolean).join('\n\n') });
  }

  const footer = (
    <>
      <span className="-ml-2">
        <AttachButton {...attaching} />
      </span>
      <span className="text-muted mr-auto truncate text-xs">{stored && 'Kept as a draft'}</span>
      <Button disabled={!canAdd} onClick={() => void add(false)}>
        {isList && cards > 0 ? `Add ${count(cards, 'card')} to Backlog` : 'Add to Backlog'}
      </Button>
      <Button look="primary" icon={Play} title={SUBMIT_KEYS} disabled={!canStart} onClick={() => void add(true)}>
        Add and start
      </Button>
    </>
  );

  return (
    <FileZone onFiles={attaching.add}>
      <Dialog
        title="New task"
        description={
          project.sample &&
          'The demo agent is a script that knows only the greeting. Any other request it writes down in a file, and takes that from a plan to a merge.'
        }
        footer={footer}
        onSubmit={() => canAdd && void add(canStart)}
      >
        <div className="flex h-9 shrink-0 items-center gap-2">
          {isList ? (
            <div className="mr-auto">
              <Segments<CardList['by']>
                label="What makes a card"
                value={by ?? list.data?.by ?? 'line'}
                options={{ line: 'A card for each line', heading: 'For each heading' }}
                onChange={(next) => change({ by: next })}
              />
            </div>
          ) : (
            <input
              aria-label="Title"
              placeholder="Title, or paste a list"
              maxLength={LIMITS.titleChars}
              className="control h-9 text-sm font-medium"
              value={title}
              onChange={(event) => change({ title: event.target.value })}
              onPaste={onPaste}
            />
          )}
        </div>
        <div className={`grid h-64 min-h-32 grid-rows-1 gap-2 ${isList ? 'grid-cols-2' : 'grid-cols-1'}`}>
          <div className="flex min-h-0 flex-col">
            <MarkdownEditor
              key={String(isList)}
              label={isList ? 'List' : 'Spec'}
              initial={spec}
              placeholder={isList ? 'Paste or type a list.' : SPEC_HINT}
              onChange={(next) => change({ spec: next })}
            />
          </div>
          {isList && <ListPreview list={list} isChained={isChained} />}
        </div>
        <AttachedFiles {...attaching} />
        <TaskProperties
          value={{ ...properties, runUntil: runUntil ?? project.settings.runUntil }}
          canChangeWorkflow
          onChange={change}
        />
        <div className="flex gap-6 text-xs">
          <Choice label="Several cards, from a list" checked={isList} onChange={(next) => change({ isList: next })} />
          {isList && (
            <Choice label="Chain them" checked={isChained} onChange={(next) => change({ isChained: next })}>
              Each starts once the one before it is {project.settings.stack ? 'verified' : 'merged'}.
            </Choice>
          )}
        </div>
      </Dialog>
    </FileZone>
  );
}
