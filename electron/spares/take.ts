import { existsSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { NoticeKind } from '@shared/notices';
import { aboutUnmatched } from '@shared/reports';
import { whenTaken } from '../core/spare';
import { branchIn, clearLocks } from '../git/branch';
import { branchRef, resolveRef } from '../git/refs';
import { git, linesOf, succeeds } from '../git/run';
import { openWorktree, type Worktree } from '../git/worktree';
import { tell } from '../state/notices';
import type { TaskContext } from '../state/services';
import { noteUsed } from '../workspace/last-use';
import { setupKeyOf } from '../workspace/setup';
import { forgetSetup, updateSetupRecord } from '../workspace/setup-record';
import { changingRepository, existingWorktree } from '../workspace/worktrees';
import { catchUp } from './catch-up';
import { inspect, type Seen } from './drift';
import { isReady, settingsKey, sparesOf, writingTo, type ReadySpare, type SpareRecord } from './record';
import { inSpareTurn, placeOfSpare } from './stand-in';

/** What set-up would have told the card. The others name saved states, or are found out anew. */
const PASSED_ON: NoticeKind[] = ['submodule-skipped', 'hidden-variables', 'refused-hosts'];

const fittingSpare = (context: TaskContext): ReadySpare | undefined =>
  sparesOf(context.home, context.project.id)
    .filter(isReady)
    .find(({ ready }) => ready.key === settingsKey(context));

/** The commit that the task starts from. Null without a base, or if an earlier attempt has made the branch. */
async function startOf({ task, project, settings }: TaskContext, branch: string): Promise<string | null> {
  const [base, own] = [branchRef(settings.base), branchRef(branch)];
  const lines = linesOf(await git(project.path, ['for-each-ref', '--format=%(refname) %(objectname)', base, own]));
  const tips = new Map(lines.map((line) => line.split(' ') as [string, string]));
  return tips.has(own) ? null : (task.stack?.commit ?? tips.get(base) ?? null);
}

/** With no commit named, git touches no file. */
const putOnBranch = (context: TaskContext, { path }: Worktree, branch: string): Promise<boolean> =>
  changingRepository(context, () => succeeds(path, ['switch', '--quiet', '--no-track', '--create', branch]));

/** One rename makes it the task's, so a crash leaves it either that or the project's. */
async function claim(context: TaskContext, name: string, worktree: Worktree, branch: string): Promise<boolean> {
  const [spare, taken] = [context.home.spareRecord(name), context.home.takenSpare(context.task.id)];
  await mkdir(dirname(taken), { recursive: true });
  await rename(spare, taken);
  if (await putOnBranch(context, worktree, branch)) return true;
  await rename(taken, spare);
  return false;
}

/** It is left unready, so if it is not claimed after all, it is made anew when nothing runs. */
const bringUp = (context: TaskContext, spare: ReadySpare, worktree: Worktree, seen: Seen): Promise<SpareRecord> =>
  writingTo(context, spare, () => catchUp(context, worktree, seen).then(() => null));

async function takeInTurn(context: TaskContext, branch: string): Promise<boolean> {
  const { task, project, settings } = context;
  const spare = fittingSpare(context);
  const worktree = spare && openWorktree(placeOfSpare(context, spare.name));
  if (!spare || !worktree) return false;
  const seen = await tried(
    context,
    inspect(context, worktree, spare.ready, () => startOf(context, branch)),
  );
  const choice = seen && whenTaken(seen.drift, !task.stack && settings.base === project.settings.base);
  if (!seen || choice === 'pass') return false;
  const isCurrent = !seen.drift.isBehind && seen.drift.oldCopies.length === 0;
  if (!isCurrent && !(await tried(context, bringUp(context, spare, worktree, seen)))) return false;

  await (choice === 'take' ? updateSetupRecord(worktree, { key: await setupKeyOf(context) }) : forgetSetup(worktree));
  if (!(await claim(context, spare.name, worktree, branch))) return false;
  context.emit({ type: 'spares' });
  const { unmatched } = seen.originals;
  if (unmatched.length > 0) await tell(context, { kind: 'not-copied', message: aboutUnmatched(unmatched) });
  for (const notice of spare.ready.notices) if (PASSED_ON.includes(notice.kind)) await tell(context, notice);
  await noteUsed(context, worktree);
  return true;
}

/** Trouble with a spare never stops a card. If it is the card's own, a new worktree meets it too, and says so. */
async function tried<T>({ signal, log }: TaskContext, work: Promise<T>): Promise<T | null> {
  try {
    return await work;
  } catch (error) {
    signal?.throwIfAborted();
    log.write('The spare worktree was not taken', error);
    return null;
  }
}

/** A crash may have come between the claim and the branch. */
async function finishClaim(context: TaskContext, branch: string): Promise<void> {
  const worktree = existingWorktree(context);
  if (!worktree || branchIn(worktree) !== null) return;
  await clearLocks(worktree);
  if (!(await resolveRef(worktree.repo, branchRef(branch)))) await putOnBranch(context, worktree, branch);
}

/** For a task that has no branch yet. It never waits for a spare that is still being made. */
export async function takeSpare(context: TaskContext, branch: string): Promise<boolean> {
  const { home, task, project, settings, signal } = context;
  if (existsSync(home.takenSpare(task.id))) return finishClaim(context, branch).then(() => false);
  const isWanted = project.settings.spareWorktree && settings.spareWorktree;
  if (!isWanted || existsSync(home.worktree(task.id)) || !fittingSpare(context)) return false;
  return inSpareTurn(context, project.id, () => takeInTurn(context, branch), signal);
}
