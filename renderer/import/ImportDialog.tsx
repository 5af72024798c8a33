import { CircleDot, FileInput, FileText } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { toast } from 'sonner';
import type { Project } from '@shared/model/settings';
import { capitalised, count } from '@shared/text';
import type { ImportPreview } from '@shared/views';
import { SIGNOFFS } from '@shared/words';
import { call, desktop } from '../state/api';
import { useAttempt } from '../state/attempt';
import { useRequest } from '../state/use-request';
import { closeDialog, select } from '../state/view';
import { ItemIcon } from '../task/ItemIcon';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Choice, Labelled, Select } from '../ui/Form';
import { Await, Notice, Tag } from '../ui/States';

function Items({ preview: { items } }: { preview: ImportPreview }): ReactNode {
  return (
    <ul tabIndex={0} aria-label="Items" className="max-h-72 min-h-24 divide-y overflow-y-auto rounded-lg border">
      {items.map(({ id, title, status, dependsOn, parallel, kind, verify }) => (
        <li key={id} className="px-3 py-1.5">
          <div className="flex items-center gap-2">
            <ItemIcon status={status} />
            <span className="text-muted max-w-24 shrink-0 truncate font-mono text-xs">{id}</span>
            <span className="flex-1 truncate">{title}</span>
            {[
              parallel && 'Parallel',
              kind !== 'code' && kind,
              dependsOn.length > 0 && `after ${dependsOn.slice(0, 3).join(', ')}`,
            ].map((tag) => tag && <Tag key={tag}>{tag}</Tag>)}
          </div>
          {verify && (
            <p className="text-muted pl-[22px] font-mono text-xs whitespace-pre-wrap wrap-anywhere">$ {verify}</p>
          )}
        </li>
      ))}
    </ul>
  );
}

function Preview({ project, path, onBack }: { project: Project; path: string; onBack(): void }): ReactNode {
  const file = useRequest('import.inspect', { path });
  const [chosen, setChosen] = useState<Partial<Pick<Project['settings'], 'signoff' | 'push' | 'recoveryMode'>>>({});
  const [trust, setTrust] = useState(false);
  const [isBusy, run] = useAttempt();
  const preview = file.data;
  const settings = { ...project.settings, ...preview?.settings, ...chosen };
  const commands = preview?.items.filter(({ verify }) => verify).length ?? 0;

  const add = (): Promise<boolean> =>
    run(async () => {
      const task = await call('import.file', { project: project.id, path, settings: chosen, trust });
      closeDialog();
      await select(task, 'items');
    });
  const footer = (
    <>
      <Button onClick={onBack}>Choose another</Button>
      <Button look="primary" disabled={isBusy || !preview} onClick={() => void add()}>
        Import
      </Button>
    </>
  );

  return (
    <Dialog title={preview?.title ?? 'Import'} description={path.replace(`${project.path}/`, '')} footer={footer}>
      <Await request={file}>
        {(data) => (
          <>
            <p>
              Read as a {data.kind === 'prd' ? 'PRD' : data.kind === 'tasks' ? 'task list' : 'plan'} ({data.format}):{' '}
              {count(data.total, 'item')}, {data.done} done.
            </p>
            {data.warnings.map((warning) => (
              <Notice key={warning} tone="warning">
                {warning}
              </Notice>
            ))}
            <Items preview={data} />
            {data.kind === 'prd' ? (
              <>
                <Labelled beside label="Signoff" help="The last phase to run before stopping for you.">
                  <Select
                    value={settings.signoff}
                    options={SIGNOFFS.map((name) => [name, capitalised(name)] as const)}
                    onChange={(signoff) => setChosen({ ...chosen, signoff })}
                  />
                </Labelled>
                <Choice
                  label="Push the branch"
                  checked={settings.push}
                  onChange={(push) => setChosen({ ...chosen, push })}
                >
                  At the end, and at a signoff, the branch is pushed to the remote. It is never merged for you.
                </Choice>
              </>
            ) : (
              <Choice
                label="Recovery mode"
                checked={settings.recoveryMode}
                onChange={(recoveryMode) => setChosen({ ...chosen, recoveryMode })}
              >
                When an item fails, a fix item is made from the error and run first.
              </Choice>
            )}
            {commands > 0 && (
              <Choice
                label={`Trust the ${count(commands, 'Verify command')} shown above`}
                checked={trust}
                onChange={setTrust}
              >
                Ralphboard runs them on this machine. Otherwise you are asked when the task starts.
              </Choice>
            )}
          </>
        )}
      </Await>
    </Dialog>
  );
}

export function ImportDialog({
  project,
  initialPath,
}: {
  project: Project;
  initialPath: string | undefined;
}): ReactNode {
  const [path, setPath] = useState(initialPath ?? null);
  const found = useRequest('import.find', { project: project.id });
  const [isBusy, run] = useAttempt();
  if (path) return <Preview project={project} path={path} onBack={() => setPath(null)} />;

  async function importIssues(): Promise<void> {
    const { added, skipped } = await call('import.issues', { project: project.id });
    toast.success(`Added ${count(added.length, 'card')}${skipped > 0 ? `; ${skipped} were on the board already` : ''}`);
    closeDialog();
  }
  const footer = (
    <>
      <Button icon={CircleDot} className="mr-auto" disabled={isBusy} onClick={() => void run(importIssues)}>
        {isBusy ? 'Importing…' : 'Import open GitHub issues'}
      </Button>
      <Button look="primary" icon={FileInput} onClick={() => void desktop({ action: 'pickFile' }).then(setPath)}>
        Choose a file…
      </Button>
    </>
  );

  return (
    <Dialog
      title="Import"
      description="A PRD in JSON, or a tasks.md, becomes one card that runs item by item. You can also drop the file on the board."
      footer={footer}
    >
      <Await request={found}>
        {(files) => (
          <div className="-mx-2 flex flex-col">
            <h3 className="label mb-1 px-2">
              {files.length > 0 ? 'Found in this repository' : 'None was found in this repository.'}
            </h3>
            {files.map((file) => (
              <button
                key={file}
                type="button"
                className="hover:bg-hover flex items-center gap-2 rounded-md px-2 py-1.5 text-left"
                onClick={() => setPath(`${project.path}/${file}`)}
              >
                <FileText aria-hidden className="text-muted" /> {file}
              </button>
            ))}
          </div>
        )}
      </Await>
    </Dialog>
  );
}
