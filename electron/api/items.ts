import { isDocument } from '@shared/item';
import { LIMITS } from '@shared/limits';
import { Refusal } from '@shared/refusal';
import { newTask, requireWorkspace } from '@shared/task';
import { toTaskJson } from '@shared/task-json';
import { clip } from '@shared/text';
import { findImportable, readImport, toImportedTask } from '../projects/import';
import { deliverablePath } from '../agents/item-notes';
import { trust, verifyFingerprints } from '../projects/trust';
import { openIssues } from '../forge/github';
import { branchRef } from '../git/refs';
import { fileInCommit } from '../git/snapshot';
import { newId } from '../support/ids';
import { Queues } from '../support/queues';
import { itemOf } from '../core/state';
import { command, describe, findContext, findProject, findRoot } from './lookup';
import { checkedSettings } from './projects';
import { requireWritten } from './tasks';
import type { Handlers } from './types';

const DEFAULT_PASSES = 10;
const issueImports = new Queues();

export const itemHandlers: Handlers<'item' | 'import' | 'pipeline'> = {
  'item.redo': ({ id, ...redo }, session) => command(session, id, { type: 'redo', ...redo }, { beginsWork: true }),
  'item.accept': ({ id, itemId }, session) => command(session, id, { type: 'accept', itemId }),
  'item.setParallel': ({ id, ...change }, session) => command(session, id, { type: 'set-parallel', ...change }),

  async 'item.document'({ id, itemId }, session) {
    const { task, project } = await findContext(session, id);
    const item = itemOf(task, itemId);
    if (!item || !isDocument(item)) throw new Refusal(`Item ${itemId} is not a document.`);
    const commit = task.landing?.to ?? branchRef(requireWorkspace(task).branch);
    return (await fileInCommit(project.path, commit, deliverablePath(task, item))) ?? item.approach ?? '';
  },

  async 'import.inspect'({ path }) {
    const { text, description, iterationsSpent, ...preview } = await readImport(path);
    return preview;
  },

  'import.find': ({ project }, session) => findImportable(findProject(session, project)),

  async 'import.file'({ project: name, path, settings, trust: trusts }, session) {
    const project = findProject(session, name);
    const task = await toImportedTask(
      project,
      await readImport(path),
      await checkedSettings(project.path, project.settings, settings),
    );
    if (trusts) await trust(session, project, verifyFingerprints(task));
    await session.tasks.add([task]);
    return describe(session, task);
  },

  'import.issues'({ project: name, label, workflow = 'pipeline' }, session) {
    const project = findProject(session, name);
    requireWritten(workflow);
    return issueImports.run(project.id, async () => {
      const issues = await openIssues(project.path, label);
      const known = await session.tasks.store.issueUrls(project.id);
      const now = Date.now();
      const tasks = issues
        .filter(({ url }) => !known.has(url) && known.add(url))
        .sort((a, b) => a.number - b.number)
        .map(({ number, url, title, body }, index) =>
          newTask({
            id: newId(),
            projectId: project.id,
            createdAt: now,
            order: now + index,
            workflow,
            title: clip(title, LIMITS.titleChars),
            spec: clip(body || title, LIMITS.specChars),
            issue: { number, url },
          }),
        );
      await session.tasks.add(tasks);
      return { added: tasks.map((task) => toTaskJson(task, [])), skipped: issues.length - tasks.length };
    });
  },

  async 'pipeline.start'({ id, project = '', only, settings = {}, maxPasses = DEFAULT_PASSES }, session) {
    const event = {
      type: 'pipeline',
      isSolo: id !== undefined,
      run: { only: only ?? null, settings, maxPasses, passes: 1 },
    } as const;
    if (id) return [await command(session, (await findRoot(session, id)).id, event)];

    const filter = { projectId: findProject(session, project).id, deleted: false };
    const roots = await session.tasks.store.all(
      filter,
      (task) => task.workflow === 'pipeline' && !task.mirror && task.column !== 'done',
    );
    const started = [];
    for (const task of roots.sort(
      (a, b) => (a.priority ?? 'P2').localeCompare(b.priority ?? 'P2') || a.order - b.order,
    )) {
      // A card with no spec is passed over. It must not keep the rest of the team from working.
      started.push(task.spec.trim() === '' ? await describe(session, task) : await command(session, task.id, event));
    }
    return started;
  },
};
