import { filesRun, INSTALL_SCRIPTS, isShellFile, scriptsRun } from '../formats/commands';
import { packageScripts } from '../formats/package-json';
import { fileInCommit } from '../git/diff';

const MAX_FILES = 30;
const MAX_CHARS = 100_000;

export interface Behind {
  /** The commands themselves, then the package scripts and the text of the shell scripts that they lead to. */
  commands: string[];
  /** The names of those package scripts. */
  scripts: string[];
  manifest: string;
}

/** Follows commands through a commit's own scripts. With `installs`, also those that an install runs by itself. */
export async function commandsBehind(repo: string, commit: string, given: string[], installs = false): Promise<Behind> {
  const manifest = (await fileInCommit(repo, commit, 'package.json')) ?? '';
  const known = packageScripts(manifest);
  const lines = [...given, ...(installs ? INSTALL_SCRIPTS.map((name) => `npm run ${name}`) : [])];
  const read = new Set<string>();
  for (;;) {
    const scripts = scriptsRun(lines, known);
    const commands = [...lines, ...scripts.map((name) => known[name] ?? '')];
    const next = filesRun(commands).find((path) => isShellFile(path) && !read.has(path));
    if (next === undefined || read.size >= MAX_FILES) return { commands, scripts, manifest };
    read.add(next);
    lines.push((await fileInCommit(repo, commit, next))?.slice(0, MAX_CHARS) ?? '');
  }
}
