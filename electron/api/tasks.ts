import { findCycle } from '@shared/graph';
import { isComplete } from '@shared/item';
import { Refusal } from '@shared/refusal';
import { agentFor } from '@shared/settings';
import { newTask, ownsItems, type Task } from '@shared/task';
import { isAgentStep, isIteration, runsFile, type WorkflowName } from '@shared/words';
import { hasUnmergedWork, releaseWorkspace } from '../workspace/remove';
import { composePrompt } from '../agents/prompt';
import { taskContext } from '../state/services';
import { ensureWorktree, existingWorktree } from '../workspace/worktrees';
import { newId } from '../support/ids';
import { iterationLimit } from '../core/limits';
import { workflowOf } from '../core/workflows/registry';
import { command, describe, findContext, findProject, findRoot, findTask, requireOnBoard, rootOf } from './lookup';
import { checkedSettings } from './projects';
import type { Handlers, Session } from './types';

export async function resolveDependencies(
  session: Session,
  task: Pick<Task, 'id' | 'projectId' | 'title'>,
  prefixes: string[],
): Promise<string[]> {
  const direct = await Promise.all(prefixes.map((prefix) => findRoot(session, prefix)));
  const stranger = direct.find(({ projectId, deletedAt }) => projectId !== task.projectId || deletedAt !== null);
  if (stranger) throw new Refusal(`"${stranger.title}" is not on this project's board.`);
  const after = [...new Set(direct.map(({ id }) => id))];

  const graph = new Map<string, Pick<Task, 'title' | 'after'>>([[task.id, { title: task.title, after }]]);
  for (const node of graph.values()) {
    for (const id of node.after) if (!graph.has(id)) graph.set(id, await session.tasks.get(id));
  }
  const cycle = findCycle([task.id], (id) => graph.get(id)?.after ?? []);
  if (cycle)
    throw new Refusal(`The dependencies would be circular: ${cycle.map((id) => graph.get(id)?.title).join(' → ')}.`);
  return after;
}

export function requireWritten(workflow: WorkflowName | undefined): void {
  if (runsFile(workflow)) throw new Refusal(`The ${workflow} workflow runs a file. Import one instead.`);
}

/** A part of a split card only shows its root's state, so it cannot be changed by itself. */
async function findOwn(session: Session, prefix: string): Promise<Task> {
  const task = await findTask(session, prefix);
  if (task.mirror) throw new Refusal('This card is part of a larger one and follows it. Change that card instead.');
  requireOnBoard(task);
  return task;
}

const defined = <T extends object>(fields: T): T =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as T;

export const taskHandlers: Handlers<'task'> = {
  async 'task.add'({ project: name, after = [], settings = {}, ...fields }, session) {
    const project = findProject(session, name);
    requireWritten(fields.workflow);
    const task = newTask({ ...defined(fields), id: newId(), projectId: project.id, createdAt: Date.now() });
    task.after = await resolveDependencies(session, task, after);
    task.overrides = await checkedSettings(project.path, project.settings, settings);
    await session.tasks.add([task]);
    return describe(session, task);
  },

  async 'task.edit'({ id, after, settings, replaceSettings, ...fields }, session) {
    const task = await findOwn(session, id);
    const project = session.projects.get(task.projectId);
    if (fields.workflow !== task.workflow) requireWritten(fields.workflow);
    const kept = replaceSettings ? {} : task.overrides;
    const changes = {
      ...fields,
      after: after && (await resolveDependencies(session, task, after)),
      overrides: settings && {
        ...kept,
        ...(await checkedSettings(project.path, { ...project.settings, ...kept }, settings)),
      },
    };
    return command(session, task.id, { type: 'edit', fields: defined(changes) });
  },

  async 'task.show'({ id }, session) {
    const found = await findTask(session, id);
    await session.supervisor.scheduled();
    if (found.stage === 'finished') await session.lookout.lookAt(found.id, { online: true });
    return describe(session, await session.tasks.get(found.id));
  },

  async 'task.detail'({ id }, session) {
    const task = await findTask(session, id);
    const { task: root, settings } = taskContext(session, await rootOf(session, task));
    const runs = (await session.runs.ofTasks([root.id])).filter(
      ({ itemId }) => !task.mirror || itemId === task.mirror.itemId,
    );
    return {
      task,
      runs,
      position: workflowOf(root).position?.(root, settings) ?? null,
      iterationLimit: iterationLimit(root, settings),
    };
  },

  async 'task.delete'({ id, confirmed }, session) {
    const task = await findOwn(session, id);
    const isAtRisk = task.jobs.length > 0 || (await hasUnmergedWork(taskContext(session, task)).catch(() => true));
    if (isAtRisk && !confirmed) {
      throw new Refusal('The task has unmerged work. Deleting keeps it in the trash, from where it can be restored.', {
        question: { kind: 'unmerged' },
      });
    }
    await command(session, task.id, { type: 'delete' });
    await releaseWorkspace(await findContext(session, task.id));
    return describe(session, await session.tasks.get(task.id));
  },

  async 'task.restore'({ id }, session) {
    const context = await findContext(session, id);
    if (context.task.deletedAt === null) throw new Refusal('The task is not in the trash.');
    if (context.task.workspace && !context.task.landing) await ensureWorktree(context);
    return command(session, id, { type: 'restore' });
  },

  async 'task.move'({ id, ...move }, session) {
    const task = await findOwn(session, id);
    const beginsWork = move.column !== task.column && ['research', 'planning', 'building'].includes(move.column);
    return command(session, task.id, { type: 'move', ...move }, { beginsWork });
  },

  'task.start': ({ id }, session) => command(session, id, { type: 'start' }, { beginsWork: true }),
  'task.pause': ({ id }, session) => command(session, id, { type: 'pause' }),
  'task.note': ({ id, text }, session) => command(session, id, { type: 'note', text }),

  'task.cancel': ({ id }, session) => command(session, id, { type: 'cancel' }),

  async 'task.resume'({ id, allow, ...options }, session) {
    const { task, project, settings } = await findContext(session, id);
    for (const other of task.after) await session.lookout.lookAt(other);
    if (allow && task.stop?.denials) {
      const allowedTools = [
        ...new Set([...project.settings.allowedTools, ...task.stop.denials.map(({ rule }) => rule)]),
      ];
      await session.projects.save({ ...project, settings: { ...project.settings, allowedTools } });
    }
    // Resuming a task that waits out a usage limit is how a person says that the limit has been lifted.
    const step = task.hold?.kind === 'usage-limit' ? task.jobs[0]?.step : undefined;
    if (!step || !isAgentStep(step)) return command(session, id, { type: 'resume', ...options }, { beginsWork: true });
    await session.accounts.release(agentFor(settings, step).agent);
    session.supervisor.reschedule();
    await session.supervisor.settled(task.id);
    return describe(session, await session.tasks.get(task.id));
  },

  async 'task.rewind'({ id, iteration }, session) {
    const task = await findRoot(session, id);
    const run = (await session.runs.ofTasks([task.id])).findLast(
      (each) => isIteration(each.step) && each.iteration === iteration && each.checkpoint,
    );
    const target = iteration === 'undo' ? task.beforeRewind?.target : run?.checkpoint;
    if (!target)
      throw new Refusal(
        iteration === 'undo' ? 'There is no rewind to undo.' : `Iteration ${iteration} has no checkpoint.`,
      );
    return command(session, id, {
      type: 'errand',
      errand: { step: 'rewind', target, iteration: iteration === 'undo' ? null : iteration },
    });
  },

  async 'task.prompt'({ id, step }, session) {
    const context = await findContext(session, id);
    const { task, project } = context;
    const concernsItem = ownsItems(task) && !['triage', 'plan', 'plan-review'].includes(step);
    const item = concernsItem ? task.items.find((each) => !isComplete(each)) : undefined;
    const notes = task.notes.map(({ text }) => text);
    return composePrompt(context, { step, item, notes, folder: existingWorktree(context)?.path ?? project.path });
  },

  async 'task.position'({ id }, session) {
    const { task, settings } = await findContext(session, id);
    const position = workflowOf(task).position?.(task, settings);
    if (!position) throw new Refusal(`The task uses the ${task.workflow} workflow, not the pipeline.`);
    return position;
  },
};
