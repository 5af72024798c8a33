import { useState, type KeyboardEvent, type ReactNode } from 'react';
import { LIMITS } from '@shared/limits';
import { call } from '../state/api';
import { attempt, openLink, useAttempt } from '../state/attempt';
import { useStored } from '../state/stored';
import type { TabProps } from '../state/view';
import { Button, Segments } from '../ui/Button';
import { Markdown } from '../ui/Markdown';
import { MarkdownEditor } from '../ui/MarkdownEditor';
import { SPEC_HINT, TaskProperties } from './TaskFields';

export function SpecTab({ task }: TabProps): ReactNode {
  const [draft, setDraft] = useStored<{ title: string; spec: string }>(`draft:spec:${task.id}`);
  const [mode, setMode] = useState<'write' | 'read'>(draft || task.spec === '' ? 'write' : 'read');
  const [isBusy, run] = useAttempt();
  const { id, issue } = task;
  const { title, spec } = draft ?? task;
  if (task.rootId)
    return (
      <div className="p-4">
        <Markdown>{spec}</Markdown>
      </div>
    );

  function finish(): void {
    setDraft(null);
    setMode('read');
  }
  const save = (): Promise<boolean> =>
    run(() => call('task.edit', { id, title, spec }).then(finish), 'Saved. It applies from the next run.');
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 's' || !(event.ctrlKey || event.metaKey) || !draft) return;
    event.preventDefault();
    void save();
  }

  return (
    <div className="flex min-h-0 flex-1 flex-col gap-3 p-4" onKeyDown={onKeyDown}>
      <TaskProperties
        id={id}
        value={task}
        canChangeWorkflow={task.column === 'backlog' && task.ownItems.length === 0}
        onChange={({ runUntil, ...change }) =>
          void attempt(() => call('task.edit', { id, ...change, settings: runUntil && { runUntil } }))
        }
      />
      <div className="flex items-center gap-2 border-t pt-3">
        <Segments label="Spec view" value={mode} options={{ read: 'Read', write: 'Edit' }} onChange={setMode} />
        {issue && (
          <Button small look="quiet" onClick={() => openLink(issue.url)}>
            From issue #{issue.number}
          </Button>
        )}
        {draft && (
          <>
            <span className="text-muted ml-auto text-xs">Not saved yet</span>
            <Button small onClick={finish}>
              Discard
            </Button>
            <Button small look="primary" disabled={isBusy} onClick={() => void save()}>
              Save
            </Button>
          </>
        )}
      </div>
      {mode === 'write' ? (
        <>
          <input
            aria-label="Title"
            maxLength={LIMITS.titleChars}
            className="control font-medium"
            value={title}
            onChange={(event) => setDraft({ title: event.target.value, spec })}
          />
          <MarkdownEditor
            label="Spec"
            initial={spec}
            placeholder={SPEC_HINT}
            onChange={(text) => setDraft({ title, spec: text })}
          />
        </>
      ) : (
        <div className="pb-4">
          {spec.trim() ? <Markdown>{spec}</Markdown> : <p className="text-muted">There is no spec yet.</p>}
        </div>
      )}
    </div>
  );
}
