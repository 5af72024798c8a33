import { mkdir, rm } from 'node:fs/promises';
import { requireWorkspace } from '@shared/task';
import { overlookingEnv } from '../git/hidden';
import { platform } from '../runners/platforms/current';
import { Terminal } from '../runners/terminal';
import { Queues } from '../support/queues';
import type { Services, TaskContext } from '../state/services';
import { boardEnvironment } from '../runs/shims';
import { ensureWorktree } from './worktrees';

const openings = new Queues();

/** A task's shell is read and typed into like a run, under the task's own id. */
export const shellLog = ({ home }: Pick<Services, 'home'>, taskId: string): string =>
  home.runFile({ id: 'shell', taskId }, 'log');

export function openShell(context: TaskContext): Promise<void> {
  const { task, home, terminals, emit } = context;
  return openings.run(task.id, async () => {
    if (terminals.has(task.id)) return;
    requireWorkspace(task);
    const worktree = await ensureWorktree(context);
    const base = await boardEnvironment(home);
    const env = { ...base, ...overlookingEnv(worktree, base) };
    const log = shellLog(context, task.id);
    await mkdir(home.logFolder(task.id), { recursive: true });
    await rm(log, { force: true });
    const onOutput = (): void => emit({ type: 'log', runId: task.id });
    const terminal = await Terminal.start({
      program: platform.interactiveShell(env),
      cwd: worktree.path,
      env,
      log,
      registry: context.trees,
      onOutput,
    });
    terminals.set(task.id, terminal);
    void terminal.ended.catch(() => undefined).then(() => terminals.delete(task.id));
  });
}

export async function closeShell({ terminals }: Pick<Services, 'terminals'>, taskId: string): Promise<void> {
  const terminal = terminals.get(taskId);
  await terminal?.stop();
  await terminal?.ended;
}
