import { mkdir, rm } from 'node:fs/promises';
import { requireWorkspace } from '../core/task';
import { hiddenFilesEnv } from '../git/hidden';
import { platform } from '../runners/platforms/current';
import { boardEnvironment } from '../runs/shims';
import type { Services, TaskContext } from '../state/services';
import { ensureWorktree } from './worktrees';

/** The log of a task's shell or preview, by the id under which that is read and typed into like a run. */
export function terminalLog({ home }: Pick<Services, 'home'>, runId: string): string {
  const [taskId = '', id = 'shell'] = runId.split('-');
  return home.runFile({ id, taskId }, 'log');
}

export function openShell(context: TaskContext): Promise<void> {
  const { task, home, terminals, localRunner, emit } = context;
  return context.turns.run(`shell ${task.id}`, async () => {
    if (terminals.has(task.id)) return;
    requireWorkspace(task);
    const worktree = await ensureWorktree(context);
    const usual = await boardEnvironment(home);
    const env = { ...usual, ...hiddenFilesEnv(worktree, usual) };
    const log = terminalLog(context, task.id);
    await mkdir(home.logFolder(task.id), { recursive: true });
    await rm(log, { force: true });
    const onOutput = (): void => emit({ type: 'log', runId: task.id });
    const program = platform.interactiveShell(env);
    const shell = await localRunner.start({ program, taskId: task.id, cwd: worktree.path, env, log, onOutput });
    terminals.set(task.id, shell);
    void shell.ended.catch(context.log.catching('A shell ended badly')).then(() => terminals.delete(task.id));
  });
}

export async function closeShell({ terminals }: Pick<Services, 'terminals'>, taskId: string): Promise<void> {
  const shell = terminals.get(taskId);
  await shell?.stop();
  await shell?.ended;
}
