import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { LIMITS } from '@shared/limits';
import type { Project } from '@shared/model/settings';
import { call } from '../state/api';
import { attempt, useAttempt } from '../state/attempt';
import { useStored } from '../state/stored';
import { select, useView } from '../state/view';
import { Button } from '../ui/Button';
import { Dialog, SUBMIT_KEYS } from '../ui/Dialog';
import { MarkdownEditor } from '../ui/MarkdownEditor';
import { SPEC_HINT, TaskProperties, type Properties } from './TaskFields';

type Draft = Properties & { title: string; spec: string };

const BLANK: Draft = { title: '', spec: '', workflow: 'ralph', estimate: null, priority: null, after: [] };

export function NewTaskDialog({ project }: { project: Project }): ReactNode {
  const [stored, store] = useStored<Draft>(`draft:new:${project.id}`);
  const [isBusy, run] = useAttempt();
  const draft = stored ?? BLANK;
  const change = (fields: Partial<Draft>): void => store({ ...draft, ...fields });
  const canAdd = !isBusy && draft.title.trim() !== '';
  const canStart = canAdd && draft.spec.trim() !== '';

  const add = (starts: boolean): Promise<boolean> =>
    run(async () => {
      const task = await call('task.add', { project: project.id, ...draft });
      store(null);
      // A search or a filter would hide the new card.
      useView.setState({ dialog: null, search: '', filter: 'all' });
      if (starts && (await attempt(() => call('task.start', { id: task.id })))) await select(task, 'log');
    });

  const footer = (
    <>
      <span className="text-muted mr-auto text-xs">{stored && 'Kept as a draft if you close this.'}</span>
      <Button disabled={!canAdd} onClick={() => void add(false)}>
        Add to Backlog
      </Button>
      <Button look="primary" icon={Play} title={SUBMIT_KEYS} disabled={!canStart} onClick={() => void add(true)}>
        Add and start
      </Button>
    </>
  );

  return (
    <Dialog title="New task" footer={footer} onSubmit={() => canAdd && void add(canStart)}>
      <input
        aria-label="Title"
        placeholder="Title"
        maxLength={LIMITS.titleChars}
        className="control h-9 shrink-0 text-sm font-medium"
        value={draft.title}
        onChange={(event) => change({ title: event.target.value })}
      />
      <div className="flex h-64 min-h-32 flex-col">
        <MarkdownEditor
          label="Spec"
          initial={draft.spec}
          placeholder={SPEC_HINT}
          onChange={(spec) => change({ spec })}
        />
      </div>
      <TaskProperties value={draft} canChangeWorkflow onChange={change} />
    </Dialog>
  );
}
