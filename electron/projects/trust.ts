import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { isSettled } from '@shared/item';
import type { ScriptChange } from '@shared/model/failure';
import type { Item } from '@shared/model/item';
import type { Project } from '@shared/model/settings';
import { ifRefused, Refusal } from '@shared/refusal';
import { untrustedIn } from '@shared/sharing';
import { capitalised } from '@shared/text';
import { readOwnLoop, type OwnLoop } from '../agents/loop-folder';
import { acceptsLoopScript } from '../core/settings';
import { ownItems, refuse, sourceOf } from '../core/task';
import type { Services, TaskContext } from '../state/services';
import { readRecord, writeRecord } from '../support/files';
import { fingerprint } from '../support/ids';
import { findImportable, readImport } from './import';
import { sharedFor } from './shared-file';

export const verifyFingerprints = (items: Item[]): string[] =>
  items.flatMap(({ verify }) => (verify ? [fingerprint(verify)] : []));

const scriptsFile = ({ home }: Services, { id }: Project): string => home.at('trusted', `${id}.json`);

/** Keeps the scripts that are trusted, to show later what has changed in them. */
async function rememberScripts(services: Services, project: Project, loop: OwnLoop | null): Promise<void> {
  if (!loop || !project.trusted.includes(loop.fingerprint)) return;
  await mkdir(dirname(scriptsFile(services, project)), { recursive: true });
  await services.turns.run(`trust ${project.id}`, () => writeRecord(scriptsFile(services, project), loop.scripts));
}

function changesTo({ scripts }: OwnLoop, context: TaskContext): ScriptChange[] {
  const trusted = readRecord(scriptsFile(context, context.project), z.record(z.string(), z.string())) ?? {};
  return [...new Set(['loop.sh', ...Object.keys(scripts), ...Object.keys(trusted)])]
    .map((name) => ({ name, before: trusted[name] ?? null, after: scripts[name] ?? null }))
    .filter(({ before, after }) => before !== after);
}

export async function trust(services: Services, project: Project, fingerprints: string[]): Promise<Project> {
  const saved = await services.projects.save({
    ...project,
    trusted: [...new Set([...project.trusted, ...fingerprints])],
  });
  if (fingerprints.length > 0) await rememberScripts(services, saved, await readOwnLoop(saved));
  return saved;
}

/** The repository's own commands as they now stand: its loop, its shared settings, and the Verify lines of its task lists. */
export async function currentFingerprints({ tasks }: Services, project: Project): Promise<string[]> {
  const loop = await readOwnLoop(project);
  // A file that cannot be read cannot be imported either, so it has no commands to trust.
  const lists = await Promise.all(
    (await findImportable(project)).map((file) => readImport(join(project.path, file)).catch(ifRefused(null))),
  );
  const imported = await tasks.store.all({ projectId: project.id }, sourceOf);
  const items = [...lists.flatMap((list) => list?.items ?? []), ...imported.flatMap(ownItems)];
  const { untrusted } = (await sharedFor(project)).view;
  return [
    ...(loop ? [loop.fingerprint] : []),
    ...verifyFingerprints(items),
    ...untrusted.map((each) => each.fingerprint),
  ];
}

/** Asks, before work begins, about every command from the repository that the task would run. */
export async function requireTrust(context: TaskContext, { isSharedOnly = false } = {}): Promise<void> {
  const { task, project, settings } = context;
  const { problem, untrusted } = (await sharedFor(project)).view;
  if (problem) refuse(problem);
  const shared = untrusted.filter(({ key }) => !(key in task.brief.settings));

  const loop = !isSharedOnly && acceptsLoopScript(task, settings) ? await readOwnLoop(project) : null;
  await rememberScripts(context, project, loop);
  const isNew = (print: string): boolean => !project.trusted.includes(print);
  const newLoop = loop && isNew(loop.fingerprint) ? loop : null;
  const verify = ownItems(task).flatMap(({ id: itemId, title, verify: command, ...item }) =>
    command && !isSharedOnly && !isSettled(item) && isNew(fingerprint(command)) ? { itemId, title, command } : [],
  );
  if (!newLoop && verify.length === 0 && shared.length === 0) return;
  const fingerprints = [
    newLoop?.fingerprint ?? [],
    verify.map(({ command }) => fingerprint(command)),
    shared.map((each) => each.fingerprint),
  ].flat();
  const scripts = newLoop ? changesTo(newLoop, context) : [];
  const subjects = [
    newLoop && "the repository's .ralph/loop.sh",
    verify.length > 0 && "the task list's Verify commands",
    shared.length > 0 && untrustedIn(shared),
  ];
  throw new Refusal(`${capitalised(subjects.filter(Boolean).join(' and '))} must be trusted before running.`, {
    question: { kind: 'trust', taskId: task.id, scripts, verify, shared, fingerprints },
  });
}
