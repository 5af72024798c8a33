// Requests about several cards at once. Each card is treated just as it would be alone.
import type { MoveAnswer, Params } from '@shared/contract';
import { inDependencyOrder } from '@shared/graph';
import type { Failure, Question } from '@shared/model/failure';
import type { Task } from '@shared/model/task';
import type { BatchOutcome } from '@shared/model/views';
import { questionOf, Refusal, toFailure } from '@shared/refusal';
import { isPaused } from '@shared/stops';
import { toTaskJson } from '@shared/task-json';
import { rankOf, type Column } from '@shared/words';
import { withAttached } from '../core/attachments';
import { newFlow, newTask, requireWritten } from '../core/new-task';
import { columnOf } from '../core/status';
import { isMerged, refuse, stackedOn } from '../core/task';
import { readCardList } from '../formats/card-list';
import { checkedSettings } from '../projects/settings';
import { findStored } from '../state/stored-files';
import { newId } from '../support/ids';
import { paced } from '../support/paced';
import { changeHandlers } from './changes';
import { briefsBehind, resolveDependencies } from './dependencies';
import { describe, findProject, findTask } from './lookup';
import { atRest, beginMerge } from './merging';
import { planHandlers } from './plans';
import { taskHandlers } from './tasks';
import type { Handlers, Session } from './types';

type Request = Params<'batch.run'>;
type Action = Request['action'];

const isDelivery = ({ kind }: Action): boolean => kind === 'merge' || kind === 'pull-request';

function answerTo(question: Question | undefined): MoveAnswer | undefined {
  if (question?.kind === 'finish') return { kind: 'finish', how: 'mark' };
  return question?.kind === 'approve-plan' || question?.kind === 'build-without-plan' ? question : undefined;
}

async function move(session: Session, id: string, column: Column, isConfirmed: boolean): Promise<unknown> {
  try {
    return await taskHandlers['task.move']({ id, column }, session);
  } catch (error) {
    const answer = answerTo(questionOf(error));
    if (answer && isConfirmed) return taskHandlers['task.move']({ id, column, answer }, session);
    if (answer?.kind !== 'finish') throw error;
    throw new Refusal('It would be marked as done, and not merged.', { question: { kind: 'finish' } });
  }
}

async function begin(session: Session, id: string, action: Action, confirmed: boolean): Promise<unknown> {
  switch (action.kind) {
    case 'start': {
      const { at, runUntil, continues } = action;
      return taskHandlers['task.start']({ id, at, runUntil, continues }, session);
    }
    case 'resume':
      if (!isPaused((await session.tasks.get(id)).stop?.cause.reason)) refuse('It is not paused.');
      return taskHandlers['task.resume']({ id }, session);
    case 'approve':
      return planHandlers['plan.approve']({ id }, session);
    case 'delete':
      return taskHandlers['task.delete']({ id, confirmed }, session);
    case 'restore':
      // One that has been restored meanwhile is where it was asked to be.
      if ((await session.tasks.get(id)).deletedAt === null) return;
      return taskHandlers['task.restore']({ id }, session);
    case 'move':
      return move(session, id, action.column, confirmed);
    case 'merge':
      return beginMerge(session, id, { strategy: action.strategy, confirmed });
    case 'pull-request':
      if (action.follows) return changeHandlers['changes.follow']({ id, isOn: true }, session);
      if (action.follows === false) await changeHandlers['changes.follow']({ id, isOn: false }, session);
      return changeHandlers['changes.pullRequest']({ id }, session);
  }
}

/** A merge or a pull request is waited for, since the next card may build on this one. */
async function deliver(session: Session, id: string, action: Action, confirmed: boolean): Promise<void> {
  if (action.kind === 'merge' && isMerged(await session.tasks.get(id))) return;
  await begin(session, id, action, confirmed);
  const task = await atRest(session, id);
  const isDone = action.kind === 'merge' ? isMerged(task) : task.delivery.pullRequest && !task.delivery.problem;
  if (!isDone) refuse(task.delivery.problem?.message ?? 'It was stopped meanwhile.');
}

/** An id that names no card refuses the whole request. */
async function chosenTasks(session: Session, { ids, backlogOf, withBelow }: Request): Promise<Task[]> {
  const named: Task[] = [];
  for await (const id of paced(ids)) named.push(await findTask(session, id));
  const filter = backlogOf && { projectId: findProject(session, backlogOf).id, deleted: false };
  const backlog = filter ? await session.tasks.store.all(filter, (task) => columnOf(task) === 'backlog') : [];
  const all = [...named, ...backlog.sort((a, b) => a.order - b.order)];
  const chosen = new Map(all.map((task) => [task.id, task]));
  for (const task of withBelow ? chosen.values() : []) {
    for (const id of stackedOn(task)) if (!chosen.has(id)) chosen.set(id, await session.tasks.get(id));
  }
  return [...chosen.values()];
}

/** The most urgent first, since the first to start get the free slots. */
async function inOrder(session: Session, tasks: Task[], action: Action): Promise<string[]> {
  const byPriority = (a: Task, b: Task): number => rankOf(a.brief.priority) - rankOf(b.brief.priority);
  const briefs = await briefsBehind(session, tasks);
  const ids = (isDelivery(action) ? tasks : tasks.toSorted(byPriority)).map(({ id }) => id);
  return inDependencyOrder(ids, (id) => briefs.get(id)?.after ?? []);
}

export const batchHandlers: Handlers<'batch'> = {
  'batch.read': async ({ text, by }) => readCardList(text, by),

  async 'batch.add'({ project: name, text, by, isChained, workflow = 'ralph', after = [], ...fields }, session) {
    const project = findProject(session, name);
    const { cards, skipped } = readCardList(text, by);
    if (cards.length === 0) refuse(`The list has no ${skipped > 0 ? 'open ' : ''}${by ?? 'line'} to make a card from.`);
    const { estimate = null, priority = null } = fields;
    const settings = await checkedSettings(project.path, project.settings, fields.settings ?? {});
    const files = await findStored(session.home, fields.attachments);
    const common = { projectId: project.id, createdAt: Date.now(), flow: newFlow(requireWritten(workflow)) };
    const awaited = await resolveDependencies(
      session,
      newTask({ ...common, id: newId(), brief: { title: '' } }),
      after,
    );
    const tasks: Task[] = [];
    for (const [index, card] of cards.entries()) {
      const previous = isChained ? tasks.at(-1) : undefined;
      const brief = { ...card, estimate, priority, settings, after: previous ? [previous.id] : awaited };
      const task = newTask({ ...common, id: newId(), order: common.createdAt + index / cards.length, brief });
      tasks.push(withAttached(task, files, 'spec'));
    }
    await session.tasks.add(tasks);
    return { added: tasks.map((task) => toTaskJson(session.tasks.viewOf(task), [])), skipped };
  },

  async 'batch.run'(request, session) {
    const { action } = request;
    const confirmed = new Set(request.confirmed);
    const tasks = await chosenTasks(session, request);
    const ids = await inOrder(session, tasks, action);
    const failures = new Map<string, Failure | null>();

    async function deliverUnlessUnmet(id: string): Promise<void> {
      const { brief } = await session.tasks.get(id);
      const unmet = brief.after.find((other) => failures.get(other));
      if (unmet) refuse(`It comes after "${(await session.tasks.get(unmet)).brief.title}", which did not go through.`);
      await deliver(session, id, action, confirmed.has(id));
    }
    async function forEach(work: (id: string) => Promise<unknown>): Promise<void> {
      for await (const id of paced(ids)) {
        try {
          await work(id);
          failures.set(id, null);
        } catch (error) {
          if (!(error instanceof Refusal)) session.log.write(`Task ${id} failed among several`, error);
          failures.set(id, toFailure(error));
        }
      }
    }
    if (isDelivery(action)) await forEach(deliverUnlessUnmet);
    else await session.supervisor.asBatch(ids, () => forEach((id) => begin(session, id, action, confirmed.has(id))));

    const outcomes: BatchOutcome[] = [];
    for await (const [id, failure] of paced(failures)) outcomes.push({ task: await describe(session, id), failure });
    return outcomes;
  },
};
