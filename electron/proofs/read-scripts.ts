// Finds what a change has done to the scripts and settings behind a command.
import type { CommitRange } from '@shared/model/phase';
import type { Change, Scripts } from '../core/change';
import { restorerFor } from '../formats/check-settings';
import { isNamedAsCheck } from '../formats/file-roles';
import { fileInCommit } from '../git/diff';
import { commandsBehind } from './commands-behind';

const MAX_FOLDERS = 300;

/** Those of these manifests whose settings for the commands have changed. */
export async function restoredManifests(
  repo: string,
  { from, to }: CommitRange,
  paths: string[],
  commands: string[],
): Promise<Change['manifests']> {
  const manifests: Change['manifests'] = [];
  for (const path of paths) {
    const restore = restorerFor(path);
    if (!restore) continue;
    const [before, after] = await Promise.all([fileInCommit(repo, from, path), fileInCommit(repo, to, path)]);
    // A whole package may be added or removed.
    const isKept = after !== null && (before !== null || !/\/package\.json$|tsconfig/.test(path));
    const restored = isKept && restore(before ?? '', after, commands);
    if (restored && restored.changes.length > 0) manifests.push({ path, ...restored });
  }
  return manifests;
}

/** Where a package may stand whose scripts reach one of these files. */
export function foldersAbove(paths: string[]): string[] {
  const folders = paths.flatMap((path) =>
    [1, 2, 3].map((depth) => path.split('/').slice(0, -1).slice(0, depth).join('/')),
  );
  return [...new Set(folders)].filter(Boolean).slice(0, MAX_FOLDERS);
}

export async function editsBehindSetup(repo: string, base: string, edited: string[], setup: string): Promise<string[]> {
  if (!setup) return [];
  const { executed } = await commandsBehind(repo, base, [setup], { installs: true });
  return edited.filter((path) => executed.includes(path));
}

/** A Verify command may well run the work itself, so of the files that it executes only those named as checks count. */
export async function editsBehindVerify(
  repo: string,
  range: CommitRange,
  edited: string[],
  verify: string[],
): Promise<Scripts> {
  if (verify.length === 0) return { files: [], manifests: [] };
  const { commands, executed } = await commandsBehind(repo, range.from, verify);
  const manifests = await restoredManifests(
    repo,
    range,
    edited.filter((path) => path.endsWith('package.json')),
    commands,
  );
  return {
    files: edited.filter((path) => executed.includes(path) && isNamedAsCheck(path)),
    manifests: manifests.filter(({ hasScript }) => hasScript),
  };
}
