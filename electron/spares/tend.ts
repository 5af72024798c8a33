// What is done for one project's spare when the machine is idle.
import type { Project } from '@shared/model/settings';
import { messageOf } from '@shared/refusal';
import { whenIdle } from '../core/spare';
import { openWorktree } from '../git/worktree';
import type { Services } from '../state/services';
import { newId } from '../support/ids';
import { catchUp } from './catch-up';
import { inspect, lookOf } from './drift';
import { makeSpare } from './make';
import { isReady, saveRecord, settingsKey, sparesOf, writingTo, type ReadySpare } from './record';
import { retire } from './retire';
import { inSpareTurn, placeOfSpare, standInFor, type StandIn } from './stand-in';
import { forgetFailure, noteFailure, standingOf } from './standing';

/** Returns whether the spare is still of use. */
async function keepCurrent(context: StandIn, spare: ReadySpare, commit: string): Promise<boolean> {
  const { ready, periods } = spare;
  const worktree = ready.key === settingsKey(context) && openWorktree(placeOfSpare(context, spare.name));
  const seen = worktree && (await inspect(context, worktree, ready, async () => commit));
  if (!worktree || !seen) return false;
  const choice = whenIdle(seen.drift, Date.now() - (periods.at(-1)?.[1] ?? 0));
  if (choice !== 'catch-up') return choice === 'leave';
  await writingTo(context, spare, async () => {
    await catchUp(context, worktree, seen);
    return { ...ready, commit, copies: seen.originals.stamps, look: await lookOf(worktree) };
  });
  return true;
}

async function hasCurrentSpare(
  services: Services,
  project: Project,
  commit: string,
  signal: AbortSignal,
): Promise<boolean> {
  const spare = sparesOf(services.home, project.id).find(isReady);
  if (!spare) return false;
  try {
    return await keepCurrent(standInFor(services, project, spare.name, signal), spare, commit);
  } catch (error) {
    signal.throwIfAborted();
    services.log.write('The spare worktree is made again', error);
    return false;
  }
}

/** Those that are not ready have nobody working on them, since the keeper does one thing at a time. */
async function retireUnready(services: Services, projectId: string, signal: AbortSignal): Promise<void> {
  const unready = await inSpareTurn(services, projectId, async () => sparesOf(services.home, projectId), signal);
  for (const record of unready.filter((each) => !isReady(each))) await retire(services, record, signal);
}

/** In its turn a spare is only marked, so that no card waits for a removal. */
function withdraw({ home }: Services, projectId: string): void {
  for (const record of sparesOf(home, projectId).filter(isReady)) saveRecord(home, { ...record, ready: null });
}

export async function retireAll(services: Services, projectId: string, signal: AbortSignal): Promise<void> {
  await inSpareTurn(services, projectId, async () => withdraw(services, projectId), signal);
  await retireUnready(services, projectId, signal);
}

async function make(context: StandIn, commit: string): Promise<void> {
  try {
    await forgetFailure(context, context.project.id);
    context.emit({ type: 'spares' });
    await makeSpare(context, commit);
  } catch (error) {
    context.signal.throwIfAborted();
    // A refused host or a hidden variable may be the real cause.
    const message = [messageOf(error), ...context.notices().map((notice) => notice.message)].join('\n');
    await noteFailure(context, context.project, commit, message);
  } finally {
    context.emit({ type: 'spares' });
  }
}

export async function tend(services: Services, project: Project, signal: AbortSignal): Promise<void> {
  const { id } = project;
  await retireUnready(services, id, signal);
  const standing = await standingOf(services, project);
  if (standing.kind === 'held') return;
  const isCurrent =
    standing.kind === 'wanted' &&
    (await inSpareTurn(services, id, () => hasCurrentSpare(services, project, standing.commit, signal), signal));
  if (isCurrent) return;
  await retireAll(services, id, signal);
  if (standing.kind !== 'wanted') return;
  await make(standInFor(services, project, newId(), signal), standing.commit);
  await retireUnready(services, id, signal);
}
