import { join } from 'node:path';
import { isComplete } from '@shared/item';
import type { Item } from '@shared/model/item';
import type { Project } from '@shared/model/settings';
import { ifRefused, Refusal } from '@shared/refusal';
import { readOwnLoop } from '../agents/loop-folder';
import { acceptsLoopScript } from '../core/settings';
import { ownItems, sourceOf } from '../core/task';
import type { Services, TaskContext } from '../state/services';
import { fingerprint } from '../support/ids';
import { findImportable, readImport } from './import';

const verifyCommands = (items: Item[]): string[] => [
  ...new Set(items.flatMap((item) => (!isComplete(item) && item.verify) || [])),
];

export const verifyFingerprints = (items: Item[]): string[] =>
  items.flatMap(({ verify }) => (verify ? [fingerprint(verify)] : []));

export function trust({ projects }: Services, project: Project, fingerprints: string[]): Promise<Project> {
  return projects.save({ ...project, trusted: [...new Set([...project.trusted, ...fingerprints])] });
}

/** The repository's own commands as they now stand: its loop, and the Verify lines of its task lists. */
export async function currentFingerprints({ tasks }: Services, project: Project): Promise<string[]> {
  const loop = await readOwnLoop(project);
  // A file that cannot be read cannot be imported either, so it has no commands to trust.
  const lists = await Promise.all(
    (await findImportable(project)).map((file) => readImport(join(project.path, file)).catch(ifRefused(null))),
  );
  const imported = await tasks.store.all({ projectId: project.id }, sourceOf);
  const items = [...lists.flatMap((list) => list?.items ?? []), ...imported.flatMap(ownItems)];
  return [...(loop ? [loop.fingerprint] : []), ...verifyFingerprints(items)];
}

/** Asks, before work begins, about every command from the repository that the task would run. */
export async function requireTrust({ task, project, settings }: TaskContext): Promise<void> {
  const loop = acceptsLoopScript(task, settings) ? await readOwnLoop(project) : null;
  const isNew = (print: string): boolean => !project.trusted.includes(print);
  const script = loop && isNew(loop.fingerprint) ? loop : null;
  const commands = verifyCommands(ownItems(task)).filter((command) => isNew(fingerprint(command)));
  if (!script && commands.length === 0) return;
  const fingerprints = [...(script ? [script.fingerprint] : []), ...commands.map(fingerprint)];
  throw new Refusal(
    `${script ? "The repository's .ralph/loop.sh" : "The task list's Verify commands"} must be trusted before running.`,
    {
      question: { kind: 'trust', script: script?.script ?? null, commands, fingerprints },
    },
  );
}
