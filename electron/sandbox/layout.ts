// Which files a sandbox can read and write.
import { existsSync } from 'node:fs';
import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import type { OwnFolder } from '../agents/types';
import { sharedGitDirOf } from '../git/worktree';
import { homeOf, type Env } from '../runners/environment';
import { SandboxFolder } from '../runners/sandbox/folder';
import type { TaskContext } from '../state/services';
import { expecting } from '../support/errors';
import { namesIn, readIfPresent } from '../support/files';
import { appRoot } from '../support/installation';
import { HIDDEN_PATHS } from './secrets';
import { isWithin, resolved, View } from './view';

export const TEMP = '/tmp';

const expanded = (paths: string[], env: Env): string[] =>
  paths.map((path) => path.replace(/^~(?=\/|$)/, () => homeOf(env)));

/** A socket can be used even where nothing may be written, and what listens on it is outside. */
const listeningSockets = (): string[] =>
  [...new Set((readIfPresent('/proc/net/unix') ?? '').match(/(?<=^(?:\S+ +){7})\/.*$/gm))].filter(
    (path) => !path.startsWith('/proc/'),
  );

/** The machine's temporary folder is replaced. What the work names in it, such as a repository, stays to be read. */
async function showNamedInTemp(view: View, named: string[]): Promise<void> {
  const text = `${named.join('\n')}\n`;
  for (const path of (await namesIn(TEMP)).map((name) => join(TEMP, name)))
    if (text.split(path).some((rest, index) => index > 0 && /^[/:"'\s]/.test(rest))) view.showEntry(path);
}

/** What every sandbox of a task sees: the machine and the repository, without secrets, sockets or the app's data. */
export async function readOnlyView(
  { home, project, settings }: TaskContext,
  worktree: string,
  env: Env,
  { named = [], hidden = [] }: { named?: string[]; hidden?: string[] } = {},
): Promise<View> {
  const blank = join(new SandboxFolder(worktree).path, 'blank');
  await mkdir(dirname(blank), { recursive: true });
  await writeFile(blank, '');
  const gitDir = await sharedGitDirOf(project.path);
  const view = new View(blank).add({ kind: 'empty', path: resolved(TEMP) }, { kind: 'empty', path: '/run' });
  await showNamedInTemp(view, [...named, ...Object.values(env), project.path, process.execPath, appRoot]);
  const allowed = expanded(settings.allowedReads, env);
  const sockets = listeningSockets().filter(
    (socket) => !allowed.some((path) => isWithin(resolved(path), resolved(socket))),
  );
  const underRun = ['/run/current-system', ...(env.PATH ?? '').split(delimiter)].filter((path) =>
    path.startsWith('/run/'),
  );
  const inHome = HIDDEN_PATHS.map((path) => join(homeOf(env), path));
  const moved = [
    'GNUPGHOME',
    'KUBECONFIG',
    'DOCKER_CONFIG',
    'AWS_SHARED_CREDENTIALS_FILE',
    'GOOGLE_APPLICATION_CREDENTIALS',
    'CLOUDSDK_CONFIG',
    'GH_CONFIG_DIR',
  ]
    .flatMap((name) => process.env[name] ?? [])
    .filter(isAbsolute);
  return view
    .hide([
      ...inHome,
      ...moved,
      ...hidden,
      ...sockets,
      home.root,
      ...home.worktreeFolders,
      dirname(home.socket),
      join(gitDir, 'worktrees'),
    ])
    .show(
      'read',
      [...underRun, project.path, gitDir, home.at('bin'), worktree, ...allowed].filter(
        (path) => path === worktree || existsSync(path),
      ),
    );
}

/** Puts a throwaway folder in the place of a CLI's own, with what that has in it. */
async function layOver(view: View, { path, state = [], fresh, copies = {} }: OwnFolder, layer: string): Promise<void> {
  const kept = state.map((name) => join(path, name));
  for (const folder of [layer, path, ...kept.filter((each) => each.endsWith('/'))])
    await mkdir(folder, { recursive: true });
  view.add({ kind: 'write', path: resolved(path), from: layer });
  for (const name of await namesIn(path)) if (!fresh?.test(name) && !(name in copies)) view.showEntry(join(path, name));
  view.show('write', kept.filter(existsSync));
  for (const [name, source] of Object.entries(copies))
    await copyFile(source, join(layer, name)).catch(expecting(['ENOENT'], undefined));
}

/** Opens that view for one process: its worktree, a temporary folder, these caches, and its agents' own folders. */
export async function openForWork(
  view: View,
  { settings }: TaskContext,
  worktree: string,
  env: Env,
  { caches, folders }: { caches: string[]; folders: OwnFolder[] },
): Promise<void> {
  const folder = new SandboxFolder(worktree);
  const writable = [...caches, ...expanded(settings.allowedWrites, env)];
  // One that cannot be made could not have been written outside either.
  for (const path of [folder.inRun('tmp'), ...writable].filter((each) => !existsSync(each)))
    await mkdir(path, { recursive: true }).catch(expecting(['EACCES', 'EROFS'], undefined));
  view.add({ kind: 'write', path: resolved(TEMP), from: folder.inRun('tmp') });
  for (const [index, own] of folders.entries()) await layOver(view, own, folder.inRun(`agent-${index}`));
  view.show('write', [worktree, ...writable]);
}
