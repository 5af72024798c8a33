// Which files a sandbox can write.
import { existsSync } from 'node:fs';
import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { dirname, extname, join } from 'node:path';
import { cacheFolder } from '../agents/toolchains';
import type { OwnFolder } from '../agents/types';
import { homeOf, type Env } from '../runners/environment';
import { SandboxFolder } from '../runners/sandbox/folder';
import type { TaskContext } from '../state/services';
import { expecting } from '../support/errors';
import { namesIn } from '../support/files';
import { expanded, TEMP } from './layout';
import { isWithin, resolved, type View } from './view';

/** The parts of the caches that hold programs, which git's hooks and the app itself would run outside. */
function programCaches(env: Env): OwnFolder[] {
  const at = (name: string): string => join(cacheFolder(env), name);
  return [
    { path: at('pre-commit'), fresh: /^\.lock$|\.log$/, copies: { 'db.db': at('pre-commit/db.db') } },
    { path: at('prek'), fresh: /^\.lock$|\.log$|^(?:patches|scratch)$/ },
    { path: at('opencode'), fresh: /^version$/ },
    ...[at('node'), join(env.npm_config_cache || join(homeOf(env), '.npm'), '_npx')].map((path) => ({
      path,
      fresh: /./,
    })),
  ];
}

/** What cannot be made could not have been written outside either. */
const UNMAKEABLE = ['EACCES', 'EROFS', 'ENOTDIR', 'ENOENT', 'EEXIST'];

async function makeFolders(paths: string[]): Promise<void> {
  for (const path of paths.filter((each) => !existsSync(each)))
    await mkdir(path, { recursive: true }).catch(expecting(UNMAKEABLE, undefined));
}

/** Only what is there can be mounted. A name with an extension is taken to be a file's. */
async function makeAllowed(paths: string[]): Promise<void> {
  const files = paths.filter((path) => extname(path) !== '' && !path.endsWith('/') && !existsSync(path));
  await makeFolders(paths.map((path) => (files.includes(path) ? dirname(path) : path)));
  for (const file of files) await writeFile(file, '', { flag: 'wx' }).catch(expecting(UNMAKEABLE, undefined));
}

/** Puts a throwaway folder in the place of another, whose entries show through. */
async function layOver(view: View, { path, state = [], fresh, copies = {} }: OwnFolder, layer: string): Promise<void> {
  const kept = state.map((name) => join(path, name));
  await makeFolders([layer, path, ...kept.filter((each) => each.endsWith('/'))]);
  if (!existsSync(path)) return;
  view.add({ kind: 'write', path: resolved(path), from: layer });
  for (const name of await namesIn(path)) if (!fresh?.test(name) && !(name in copies)) view.showEntry(join(path, name));
  view.show('write', kept.filter(existsSync));
  for (const [name, source] of Object.entries(copies))
    await copyFile(source, join(layer, name)).catch(expecting(['ENOENT'], undefined));
}

/** Opens a view for one process: its worktree, a temporary folder, these caches, and its agents' own folders. */
export async function openForWork(
  view: View,
  { settings }: TaskContext,
  worktree: string,
  env: Env,
  { caches, folders }: { caches: string[]; folders: OwnFolder[] },
): Promise<void> {
  const folder = new SandboxFolder(worktree);
  const allowed = expanded(settings.allowedWrites, env);
  await makeFolders([folder.inRun('tmp'), ...caches]);
  await makeAllowed(allowed);
  view.add({ kind: 'write', path: resolved(TEMP), from: folder.inRun('tmp') }).show('write', caches.filter(existsSync));
  const programs = programCaches(env).filter(({ path }) => caches.some((cache) => isWithin(cache, path)));
  const layered = [...programs, ...folders].filter(
    ({ path }) => !allowed.some((each) => resolved(each) === resolved(path)),
  );
  for (const [index, each] of layered.entries()) await layOver(view, each, folder.inRun(`layer-${index}`));
  view.show('write', [worktree, ...allowed.filter(existsSync)]);
}
