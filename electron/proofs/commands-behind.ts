import { filesRun, foldersEntered, INSTALL_SCRIPTS, isShellFile, scriptsRun } from '../formats/commands';
import { packageScripts } from '../formats/package-json';
import { fileInCommit } from '../git/diff';
import { filesAmong } from '../git/tree';

const MAX_DEPTH = 5;
const MAX_CHARS = 100_000;

export interface Behind {
  /** The commands themselves, then the package scripts and the text of the shell scripts that they lead to. */
  commands: string[];
  /** The files that all those execute, if they are there. */
  executed: string[];
  /** The package.json at the top, and the names of its scripts that are run. */
  manifest: string;
  scripts: string[];
}

interface Options {
  /** Also follow the scripts that an install runs by itself. */
  installs?: boolean;
  /** Folders whose package, if they have one, may be run as part of a workspace. */
  folders?: string[];
}

const within = (folders: string[], path: string): string[] => [path, ...folders.map((folder) => `${folder}/${path}`)];

/** Follows commands through a commit's own scripts. */
export async function commandsBehind(
  repo: string,
  commit: string,
  given: string[],
  options: Options = {},
): Promise<Behind> {
  const manifest = (await fileInCommit(repo, commit, 'package.json')) ?? '';
  const lines = [...given, ...(options.installs ? INSTALL_SCRIPTS.map((name) => `npm run ${name}`) : [])];
  const packages = new Map([['package.json', packageScripts(manifest)]]);
  const asked = new Set(packages.keys());
  for (let depth = 0; ; depth++) {
    const commands = [...packages.values()].reduce(
      (sofar, scripts) => [...sofar, ...scriptsRun(sofar, scripts).map((name) => scripts[name] ?? '')],
      lines,
    );
    const entered = foldersEntered(commands);
    const folders = [...entered, ...[...packages.keys()].slice(1).map((path) => path.replace(/\/[^/]*$/, ''))];
    const executed = filesRun(commands).flatMap((path) => within(folders, path));
    const manifests = within([...entered, ...(options.folders ?? [])], 'package.json');
    const unread = [...manifests, ...executed.filter(isShellFile)].filter((path) => !asked.has(path));
    const found = depth < MAX_DEPTH ? await filesAmong(repo, commit, unread) : [];
    if (found.length === 0)
      return { commands, executed, manifest, scripts: scriptsRun(lines, packageScripts(manifest)) };
    for (const path of unread) asked.add(path);
    for (const path of found) {
      const text = (await fileInCommit(repo, commit, path)) ?? '';
      if (manifests.includes(path)) packages.set(path, packageScripts(text));
      else lines.push(text.slice(0, MAX_CHARS));
    }
  }
}
