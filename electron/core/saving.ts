import { LIMITS } from '@shared/limits';
import { bytes, count, someOf } from '@shared/text';

/** Why a state of a worktree is saved. The key begins the name of its ref. */
export const SAVED_KINDS = {
  removed: 'When its worktree was removed',
  items: "When an item's worktree was removed",
  'before-work': 'Before work went on',
  'before-rewind': 'Before a rewind',
  'before-merge': 'Before a merge into the worktree',
  'before-put-back': 'Before saved files were put back',
  'set-aside': 'Before an item was set aside',
  interrupted: 'After a crash',
  'taken-back': 'Changed while a step only read',
  strayed: 'Left away from the branch',
  'left-aside': 'Left in a stash, or on another branch, in the sandbox',
  unscrubbed: 'Before hidden files were taken out of commits',
  released: 'When its worktree was removed',
} as const;

export type SavedKind = keyof typeof SAVED_KINDS;

/** Ignored files that belong together: a folder of nothing else, or a single file. */
export interface Bundle {
  /** A folder's ends in a slash. */
  path: string;
  files: string[];
  bytes: number;
  isUnreadable?: true;
}

/** Takes the smallest first, so that one folder of data does not crowd out somebody's notes. */
export function splitAtLimit(bundles: Bundle[]): { taken: Bundle[]; unsaved: Bundle[] } {
  const split: { taken: Bundle[]; unsaved: Bundle[] } = { taken: [], unsaved: [] };
  let [size, files] = [0, 0];
  for (const bundle of bundles.toSorted((a, b) => a.bytes - b.bytes)) {
    const fits =
      !bundle.isUnreadable &&
      size + bundle.bytes <= LIMITS.savedBytes &&
      files + bundle.files.length <= LIMITS.savedFiles;
    (fits ? split.taken : split.unsaved).push(bundle);
    if (fits) [size, files] = [size + bundle.bytes, files + bundle.files.length];
  }
  return split;
}

export function unsavedInWords(bundles: Bundle[]): string {
  const large = bundles.filter((each) => !each.isUnreadable).map((each) => `${each.path} (${bytes(each.bytes)})`);
  const unreadable = bundles.filter((each) => each.isUnreadable).map(({ path }) => path);
  const limit = `${bytes(LIMITS.savedBytes)} or ${count(LIMITS.savedFiles, 'file')}`;
  return [
    large.length > 0 && `The ignored ${someOf(large.reverse())} cannot be saved, since the limit is ${limit}.`,
    unreadable.length > 0 && `The ignored ${someOf(unreadable)} cannot be saved, since some of it cannot be read.`,
  ]
    .filter(Boolean)
    .join(' ');
}
