// Whether a project is to have a spare just now, and if not, why.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Project } from '@shared/model/settings';
import { untrustedIn } from '@shared/sharing';
import { capitalised } from '@shared/text';
import { isUnused, MOST_KEPT, stillFails, UNUSED_DAYS } from '../core/spare';
import { branchRef, resolveRef } from '../git/refs';
import { sharedFor } from '../projects/shared-file';
import type { Services } from '../state/services';
import { settingsKey, sparesOf } from './record';

const wishSchema = z.object({
  /** When the setting was turned on, which counts as a use of the project. */
  since: z.number(),
  failure: z.object({ key: z.string(), at: z.number(), message: z.string() }).optional(),
});
type Wish = z.infer<typeof wishSchema>;

const wishOf = ({ projects }: Services, id: string): Promise<Wish | null> =>
  projects.store.value(`spare ${id}`, wishSchema);

function changeWish(services: Services, id: string, change: (wish: Wish | null) => Wish | null): Promise<void> {
  return services.turns.run(`spare wish ${id}`, async () => {
    const before = await wishOf(services, id);
    const after = change(before);
    if (after !== before) await services.projects.store.saveValue(`spare ${id}`, after);
  });
}

/** Follows the setting. Turning it off forgets a failure, so turning it on again is a way to retry. */
export const noteSetting = (services: Services, id: string, isOn: boolean): Promise<void> =>
  changeWish(services, id, (wish) => (isOn ? (wish ?? { since: Date.now() }) : null));

const failureKey = (project: Project, commit: string): string =>
  JSON.stringify([settingsKey({ project, settings: project.settings }), project.settings.copyFiles, commit]);

export function noteFailure(services: Services, project: Project, commit: string, message: string): Promise<void> {
  const failure = { key: failureKey(project, commit), at: Date.now(), message };
  return changeWish(services, project.id, (wish) => wish && { ...wish, failure });
}

export const forgetFailure = (services: Services, id: string): Promise<void> =>
  changeWish(services, id, (wish) => (wish?.failure ? { since: wish.since } : wish));

export type Standing =
  /** It is to have none, and one that is there goes. */
  | { kind: 'unwanted'; reason: string }
  /** None is made or changed. One that is there stays. */
  | { kind: 'held' | 'failed'; reason: string }
  | { kind: 'wanted'; commit: string };

export async function standingOf(services: Services, project: Project): Promise<Standing> {
  const { id, path, settings } = project;
  if (!settings.spareWorktree) return { kind: 'unwanted', reason: 'It has been turned off.' };
  const wish = await services.turns.run(`spare wish ${id}`, () => wishOf(services, id));
  const usedAt = Math.max(wish?.since ?? Date.now(), await services.tasks.store.lastChange(id));
  if (isUnused(usedAt, Date.now()))
    return { kind: 'unwanted', reason: `No card has been added or has moved for ${UNUSED_DAYS} days.` };

  const held = (reason: string): Standing => ({ kind: 'held', reason });
  if (!existsSync(join(path, '.git'))) return held(`The repository is no longer at ${path}.`);
  const { problem, untrusted } = (await sharedFor(project)).view;
  if (problem) return held(problem);
  if (untrusted.length > 0) return held(`${capitalised(untrustedIn(untrusted))} have to be trusted first.`);
  const commit = await resolveRef(path, branchRef(settings.base));
  if (!commit) return held(`The base branch "${settings.base}" does not exist.`);
  if (wish?.failure && stillFails(wish.failure, failureKey(project, commit), usedAt))
    return { kind: 'failed', reason: wish.failure.message };
  const kept = sparesOf(services.home, id).filter(({ keptFor }) => keptFor);
  if (kept.length >= MOST_KEPT) return held(`No more are made while ${MOST_KEPT} are kept.`);
  return { kind: 'wanted', commit };
}
