// Each project has one checkout in which no agent works. It is kept from proof to proof, with what set-up has made.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { isInstalled } from '../formats/generated';
import { git, GitError } from '../git/run';
import { looseEntries } from '../git/status';
import { updateSubmodules } from '../git/submodules';
import { addWorktree, openWorktree, unlisted, type Worktree, type WorktreePlace } from '../git/worktree';
import { supervisionOf, type JobContext } from '../state/services';
import { differs, isAmong, namesIn, readRecord, removeTree, writeRecord } from '../support/files';
import { discardCleanCheckout } from '../workspace/clean-place';
import { furnish, runSetupCommand } from '../workspace/setup';
import { setupRecord } from '../workspace/setup-record';
import { changingRepository, existingWorktree } from '../workspace/worktrees';
import { borrow, type Loan } from './borrowing';
import { filesAt, inputsKey, stampOf } from './setup-key';

/** Written once the checkout is ready, so that one which a crash left half made is made again. */
const readySchema = z.object({
  key: z.string(),
  /** The tree that it was set up on. */
  tree: z.string(),
  /** What was copied in or made by set-up, and how that stood. */
  made: z.array(z.string()),
  stamp: z.string(),
});
type Ready = z.infer<typeof readySchema>;

const readyFile = ({ gitDir }: Worktree): string => join(gitDir, 'ralphboard.ready');

const readyIn = (checkout: Worktree | null): Ready | null => checkout && readRecord(readyFile(checkout), readySchema);

export interface Wanted {
  commit: string;
  tree: string;
  given: string;
  loan: Loan;
}

const placeOf = (context: JobContext): WorktreePlace => ({
  repo: context.project.path,
  path: context.home.cleanCheckout(context.project.id).path,
  branch: null,
  supervision: supervisionOf(context),
});

/** Cargo tells by itself what in its folder is out of date, and takes minutes without it. */
const isBuildCache = (root: string, path: string): boolean => existsSync(join(root, path, '.rustc_info.json'));

/** Removes what checks have left. A folder that holds something to keep may have stopped being tracked. */
async function sweep(root: string, paths: string[], kept: string[]): Promise<void> {
  for (const path of paths.filter((each) => !kept.includes(each) && !isBuildCache(root, each))) {
    if (!kept.some((each) => each.startsWith(`${path}/`))) await removeTree(join(root, path));
    else
      await sweep(
        root,
        (await namesIn(join(root, path))).map((name) => `${path}/${name}`),
        kept,
      );
  }
}

/** Returns whether it could. It cannot if a check or a crash has spoilt the checkout. */
async function reuse(
  context: JobContext,
  checkout: Worktree,
  { made, stamp }: Ready,
  commit: string,
): Promise<boolean> {
  const { path, supervision } = checkout;
  try {
    // A reset runs no hook, but would move a branch that a check has switched to.
    await git(path, ['update-ref', '--no-deref', 'HEAD', commit]);
    await git(path, ['reset', '--quiet', '--hard', '--no-recurse-submodules'], { supervision });
    await updateSubmodules(checkout, { saved: true });
    await sweep(path, await looseEntries(path), made);
    return (await stampOf(path, made)) === stamp;
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    context.log.write('The clean checkout is made again', error);
    return false;
  }
}

async function makeAfresh(context: JobContext, { commit, tree }: Wanted, key: string): Promise<Worktree> {
  const place = placeOf(context);
  const { gitDir } = context.home.cleanCheckout(context.project.id);
  await discardCleanCheckout(context);
  const add = async (): Promise<Worktree> => unlisted(await addWorktree(place, commit), gitDir);
  const checkout = await changingRepository(context, add, context.signal);
  await furnish(context, checkout);
  if (context.settings.setup) await runSetupCommand(context, checkout, 'In the clean checkout');
  const made = await looseEntries(place.path);
  await writeRecord(readyFile(checkout), { key, tree, made, stamp: await stampOf(place.path, made) } satisfies Ready);
  return checkout;
}

/** The checkout on that commit, with nothing but its files, the copied ones and its dependencies. Callers take turns. */
export async function cleanCheckout(context: JobContext, wanted: Wanted, { afresh = false } = {}): Promise<Worktree> {
  const key = JSON.stringify([context.project.path, wanted.given, await inputsKey(context, wanted.commit)]);
  const found = openWorktree(placeOf(context));
  const ready = readyIn(found);
  const isWarm = !afresh && found && ready?.key === key && (await reuse(context, found, ready, wanted.commit));
  const checkout = isWarm ? found : await makeAfresh(context, wanted, key);
  await borrow(wanted.loan, checkout.path);
  return checkout;
}

/**
 * Whether set-up may have read more than it is taken to: it ran on other code, and has made something other than
 * dependencies, which is not as the task's worktree has it.
 */
export async function maySetupBeStale(context: JobContext, checkout: Worktree, tree: string): Promise<boolean> {
  const [ready, worktree] = [readyIn(checkout), existingWorktree(context)];
  if (!context.settings.setup || !ready || !worktree || ready.tree === tree) return false;
  const made = ready.made.filter((path) => !isAmong(setupRecord(checkout).copied ?? [], path));
  const files = [...(await filesAt(checkout.path, made)), ...(await filesAt(worktree.path, made))];
  for (const { path } of files.filter((file) => !isInstalled(`${file.path}/`)))
    if (await differs(join(checkout.path, path), join(worktree.path, path))) return true;
  return false;
}
