import { existsSync } from 'node:fs';
import { chmod, mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Project } from '@shared/model/settings';
import { CONTROL_FOLDER, PLAN_FILE } from '@shared/words';
import { expecting, Halt } from '../support/errors';
import { put, readBytes, removeTree } from '../support/files';
import { fingerprint } from '../support/ids';

const NOT_COPIED = new Set(['.venv', '__pycache__', '.git']);
/** What an earlier use of the loop left behind, and would end this one or pass for its plan. */
const LEFTOVERS = new Set([PLAN_FILE, 'STOP', 'PROJECT_COMPLETE']);
const MAX_DEPTH = 12;
const SCRIPT = /\.(?:sh|bash|zsh|py|[cm]?[jt]s|rb|pl)$/;

export const loopScript = (project: Project): string => join(project.path, '.ralph', 'loop.sh');

interface LoopFile {
  name: string;
  content: Buffer;
  mode: number;
}

async function readFolder(root: string, folder = '', depth = 0): Promise<LoopFile[]> {
  const files: LoopFile[] = [];
  for (const entry of depth > MAX_DEPTH ? [] : (await readdir(join(root, folder))).sort()) {
    const name = folder ? `${folder}/${entry}` : entry;
    if (NOT_COPIED.has(entry) || LEFTOVERS.has(name)) continue;
    // A link may lead nowhere, or round in a circle.
    const found = await stat(join(root, name)).catch(expecting(['ENOENT', 'ELOOP'], null));
    if (found?.isDirectory()) files.push(...(await readFolder(root, name, depth + 1)));
    else if (found?.isFile()) files.push({ name, content: await readFile(join(root, name)), mode: found.mode });
  }
  return files;
}

export interface OwnLoop {
  /** By name: loop.sh and every script beside it, since it may run any of them. */
  scripts: Record<string, string>;
  fingerprint: string;
  files: LoopFile[];
}

export async function readOwnLoop(project: Project): Promise<OwnLoop | null> {
  if (!existsSync(loopScript(project))) return null;
  const files = await readFolder(dirname(loopScript(project)));
  const scripts = files.filter(({ name, content }) => SCRIPT.test(name) || content.subarray(0, 2).toString() === '#!');
  return {
    scripts: Object.fromEntries(scripts.map(({ name, content }) => [name, content.toString()])),
    fingerprint: fingerprint(JSON.stringify(scripts.map(({ name, content }) => [name, content.toString('base64')]))),
    files,
  };
}

/** Points a copied script or prompt at the copy. The user's `~/.ralph` is another folder, and is left as it is. */
function retarget(name: string, text: string): string {
  const moved = text.replace(/(?<![\w.-]|~\/|HOME\}?"?\/)\.ralph(?![\w.-])/g, CONTROL_FOLDER);
  if (/\.sh$/.test(name)) return moved.replaceAll('\r\n', '\n');
  const isPrompt = /(?:^|\/)prompts?[^/]*\.md$|^prompts\/.*\.md$/i.test(name);
  return isPrompt
    ? `${moved.trimEnd()}\n\nThe task to work on is specified in ${CONTROL_FOLDER}/spec. Read it first.\n`
    : moved;
}

/** Copies the trusted loop into the worktree, in place of any older copy. What is copied is what was checked. */
export async function installLoop(project: Project, worktree: string): Promise<void> {
  const loop = await readOwnLoop(project);
  if (!loop) {
    const message = `.ralph/loop.sh is missing from ${project.path}. Put it back and retry, or plan again to use the built-in loop.`;
    throw new Halt({ reason: 'setup', message });
  }
  if (!project.trusted.includes(loop.fingerprint))
    throw new Halt({
      reason: 'trust',
      message: 'A script in .ralph has changed since you trusted it. Resume to read it.',
    });

  const folder = join(worktree, CONTROL_FOLDER);
  const plan = await readBytes(join(folder, PLAN_FILE));
  await removeTree(folder);
  for (const { name, content, mode } of loop.files) {
    const isText = !content.includes(0) && Buffer.from(content.toString()).equals(content);
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), isText ? retarget(name, content.toString()) : content, { mode });
  }
  await chmod(join(folder, 'loop.sh'), 0o755);
  if (plan) await put(join(folder, PLAN_FILE), plan);
}
