// Which files a sandbox can read.
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { sharedGitDirOf } from '../git/worktree';
import { homeOf, userEnvironment, type Env } from '../runners/environment';
import { SandboxFolder } from '../runners/sandbox/folder';
import type { TaskContext } from '../state/services';
import { namesIn, readIfPresent } from '../support/files';
import { appRoot } from '../support/installation';
import { secretPaths } from './secrets';
import { isWithin, resolved, View } from './view';

export const TEMP = '/tmp';

export const expanded = (paths: string[], env: Env): string[] =>
  paths.map((path) => path.replace(/^~(?=\/|$)/, () => homeOf(env)));

/** A socket can be used even where nothing may be written, and what listens on it is outside. */
function listeningSockets(allowed: string[]): string[] {
  const paths = new Set((readIfPresent('/proc/net/unix') ?? '').match(/(?<=^(?:\S+ +){7})\/(?!proc\/).*$/gm));
  return [...paths].filter((socket) => !allowed.some((path) => isWithin(resolved(path), resolved(socket))));
}

/** The machine's temporary folder is replaced. These are its entries that the user's own set-up has a use for. */
async function neededInTemp({ project, settings }: TaskContext, env: Env): Promise<string[]> {
  const { agentCommand, agentPath, setup, run, checks } = settings;
  const folders = [project.path, homeOf(env), appRoot, ...(env.PATH ?? '').split(delimiter)].map((path) => `${path}/`);
  const texts = [...folders, process.execPath, agentCommand, agentPath, setup, run, ...checks, ...Object.values(env)];
  const isProgram = (path: string): boolean => [agentPath, ...agentCommand.split(/[\s"']/)].includes(path);
  return (await namesIn(TEMP))
    .map((name) => join(TEMP, name))
    .filter((path) => isProgram(path) || texts.some((text) => text.includes(`${path}/`)));
}

/** `/run` is hidden for its sockets, but some systems keep programs there. */
const programsUnderRun = (env: Env): string[] =>
  ['/run/current-system', ...(env.PATH ?? '').split(delimiter)].filter((path) => path.startsWith('/run/'));

/** What every sandbox of a task sees: the machine and the repository, without secrets, sockets or the app's data. */
export async function readOnlyView(context: TaskContext, worktree: string, env: Env, hidden: string[]): Promise<View> {
  const { home, project, settings } = context;
  const blank = join(new SandboxFolder(worktree).path, 'blank');
  await mkdir(dirname(blank), { recursive: true });
  await writeFile(blank, '');
  const view = new View(blank).add({ kind: 'empty', path: resolved(TEMP) }, { kind: 'empty', path: '/run' });
  for (const path of await neededInTemp(context, env)) view.showEntry(path);

  const gitDir = await sharedGitDirOf(project.path);
  const allowed = expanded(settings.allowedReads, env);
  const appsOwn = [home.root, ...home.worktreeFolders, dirname(home.socket), join(gitDir, 'worktrees')];
  const needed = [...programsUnderRun(env), project.path, gitDir, home.at('bin'), ...allowed].filter(existsSync);
  return view
    .hide([...secretPaths(await userEnvironment()), ...hidden, ...listeningSockets(allowed), ...appsOwn])
    .show('read', [...needed, worktree]);
}
