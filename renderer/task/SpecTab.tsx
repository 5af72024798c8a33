import { useState, type KeyboardEvent, type ReactNode } from 'react';
import { attachmentPath } from '@shared/attachments';
import { LIMITS } from '@shared/limits';
import { call } from '../state/api';
import { attempt, openLink, useAttempt } from '../state/attempt';
import { namesOf, useUploads } from '../state/draft-files';
import { saveSpecDraft, specDraftKey, type SpecDraft } from '../state/spec-draft';
import { useStored } from '../state/stored';
import { useView, type TabProps } from '../state/view';
import { AttachButton, AttachedFiles, FileZone } from '../ui/Attachments';
import { Button, Segments } from '../ui/Button';
import { Markdown } from '../ui/Markdown';
import { MarkdownEditor } from '../ui/MarkdownEditor';
import { SPEC_HINT, TaskProperties } from './TaskFields';

export function SpecTab({ task }: TabProps): ReactNode {
  const [draft, setDraft] = useStored<SpecDraft>(specDraftKey(task.id));
  const isAskedToEdit = useView((state) => state.isEditingSpec);
  const [chosenMode, chooseMode] = useState<'write' | 'read'>(draft || task.spec === '' ? 'write' : 'read');
  const mode = isAskedToEdit ? 'write' : chosenMode;
  const uploads = useUploads((file) => call('task.edit', { id: task.id, attachments: namesOf([file]) }));
  const [isBusy, run] = useAttempt();
  const { id, issue } = task;
  const { title = task.title, spec = task.spec } = draft ?? {};
  if (task.rootId)
    return (
      <div className="p-4">
        <Markdown>{spec}</Markdown>
      </div>
    );

  function setMode(next: typeof mode): void {
    useView.setState({ isEditingSpec: false });
    chooseMode(next);
  }

  function finish(): void {
    setDraft(null);
    setMode('read');
  }
  const save = (): Promise<boolean> =>
    run(() => saveSpecDraft(id).then((isSaved) => isSaved && finish()), 'Saved. It applies from the next run.');
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 's' || !(event.ctrlKey || event.metaKey) || !draft) return;
    event.preventDefault();
    void save();
  }

  return (
    <FileZone onFiles={uploads.add}>
      <div tabIndex={-1} className="flex min-h-0 flex-1 flex-col gap-3 p-4 outline-none" onKeyDown={onKeyDown}>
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
          <AttachButton {...uploads} />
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
        <AttachedFiles
          files={task.attachments}
          remove={(file) => void attempt(() => call('task.edit', { id, detach: [attachmentPath(file)] }))}
        />
        {mode === 'write' ? (
          <>
            <input
              aria-label="Title"
              maxLength={LIMITS.titleChars}
              className="control font-medium"
              value={title}
              onChange={(event) => setDraft({ ...draft, title: event.target.value })}
            />
            <MarkdownEditor
              // An editor that has not been typed in follows the task.
              key={draft?.over ?? task.spec}
              label="Spec"
              initial={spec}
              autoFocus={isAskedToEdit}
              placeholder={SPEC_HINT}
              onChange={(text) => setDraft({ over: task.spec, ...draft, spec: text })}
            />
          </>
        ) : (
          <div className="pb-4">
            {spec.trim() ? <Markdown>{spec}</Markdown> : <p className="text-muted">There is no spec yet.</p>}
          </div>
        )}
      </div>
    </FileZone>
  );
}
