import { join } from 'node:path';
import { isComplete } from '@shared/item';
import { Refusal } from '@shared/refusal';
import type { Project } from '@shared/settings';
import type { Task } from '@shared/task';
import { fingerprint } from '../support/ids';
import { workflowOf } from '../core/workflows/registry';
import { findImportable, readImport } from './import';
import { readOwnLoop } from '../agents/loop-folder';
import type { Services, TaskContext } from '../state/services';

const verifyCommands = ({ items }: Pick<Task, 'items'>): string[] => [
  ...new Set(items.flatMap((item) => (!isComplete(item) && item.verify) || [])),
];

export const verifyFingerprints = ({ items }: Pick<Task, 'items'>): string[] =>
  items.flatMap(({ verify }) => (verify ? [fingerprint(verify)] : []));

export function trust({ projects }: Services, project: Project, fingerprints: string[]): Promise<Project> {
  return projects.save({ ...project, trusted: [...new Set([...project.trusted, ...fingerprints])] });
}

/** The repository's own commands as they now stand: its loop, and the Verify lines of its task lists. */
export async function currentFingerprints({ tasks }: Services, project: Project): Promise<string[]> {
  const loop = await readOwnLoop(project);
  const lists = await Promise.all(
    (await findImportable(project)).map((file) => readImport(join(project.path, file)).catch(() => ({ items: [] }))),
  );
  const imported = await tasks.store.all({ projectId: project.id }, ({ source }) => source);
  return [...(loop ? [loop.fingerprint] : []), ...[...lists, ...imported].flatMap(verifyFingerprints)];
}

/** Asks, before work begins, about every command from the repository that the task would run. */
export async function requireTrust({ task, project, settings }: TaskContext): Promise<void> {
  const usesLoop = settings.ownLoop && workflowOf(task).acceptsOwnLoop;
  const loop = usesLoop ? await readOwnLoop(project) : null;
  const isNew = (print: string): boolean => !project.trusted.includes(print);
  const script = loop && isNew(loop.fingerprint) ? loop : null;
  const commands = verifyCommands(task).filter((command) => isNew(fingerprint(command)));
  if (!script && commands.length === 0) return;
  const fingerprints = [...(script ? [script.fingerprint] : []), ...commands.map(fingerprint)];
  throw new Refusal(
    `${script ? "The repository's .ralph/loop.sh" : "The task list's Verify commands"} must be trusted before running.`,
    {
      question: { kind: 'trust', script: script?.script ?? null, commands, fingerprints },
    },
  );
}
