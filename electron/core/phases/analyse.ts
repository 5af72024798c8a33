import { newItem } from '@shared/item';
import type { Item } from '@shared/model/item';
import type { Task } from '@shared/model/task';
import { readAnswer, splitAnswer, triageAnswer, type SplitAnswer } from '../../formats/answers';
import { hasJobs } from '../status';
import { itemOf, pipelineOf, update, withItem, withItems, withPipeline } from '../task';
import { halt, toPlanning, withFeedback } from '../transitions';
import type { PhaseRule, ResultRule } from '../types';
import { position, toResearch, toSplit } from '../workflows/position';

const MAX_BAD_ANSWERS = 3;

function retried(before: Task, error: string): Task {
  const badAnswers = pipelineOf(before).badAnswers + 1;
  const task = withFeedback(withPipeline(before, { badAnswers }), `Your last answer could not be used.\n\n${error}`);
  if (badAnswers < MAX_BAD_ANSWERS) return task;
  return halt(task, 'bad-answer', `${badAnswers} answers could not be used. ${error}`);
}

const accepted = (task: Task): Task => withFeedback(withPipeline(task, { badAnswers: 0 }), null);

const triaged: ResultRule<'triage'> = (before, { result }) => {
  if (result.failure) return before;
  const answer = readAnswer(triageAnswer, result.answer);
  if ('error' in answer) return retried(before, answer.error);
  const { estimate = null, priority, duplicateOf, question } = answer.value;
  const task = update(accepted(before), { brief: { estimate, priority: before.brief.priority ?? priority ?? null } });
  if (duplicateOf)
    return halt(task, 'needs-input', `This looks like a duplicate of ${duplicateOf}. Resume to go on anyway.`);
  return question ? halt(task, 'needs-input', question) : task;
};

/** Puts the parts in the place of the card. They inherit what it waited for, and what waited for it waits for them. */
function withParts(task: Task, parent: Item | undefined, answered: SplitAnswer['tasks']): Task {
  const { items, splitItems } = pipelineOf(task);
  const taken = new Set([...items, ...splitItems].map(({ id }) => id));
  const clashes = parent !== undefined && answered.some(({ id }) => taken.has(id));
  const idOf = (id: string): string => (clashes ? `${parent.id}/${id}` : id);
  const parts = answered.map(({ id, title, spec, estimate, after }) =>
    newItem({
      id: idOf(id),
      title,
      body: spec,
      estimate,
      partOf: parent?.id ?? null,
      dependsOn: [...(parent?.dependsOn ?? []), ...after.map(idOf)],
    }),
  );
  if (!parent) return withItems(task, parts);
  const rewired = (item: Item): Item => ({
    ...item,
    dependsOn: item.dependsOn.flatMap((id) => (id === parent.id ? parts.map((part) => part.id) : [id])),
  });
  return withPipeline(task, {
    items: items.flatMap((item) => (item === parent ? parts : [rewired(item)])),
    splitItems: [...splitItems, parent],
  });
}

const split: ResultRule<'split'> = (task, { job, result }) => {
  if (result.failure) return task;
  const answer = readAnswer(splitAnswer, result.answer);
  if ('error' in answer) return retried(task, answer.error);
  return withParts(accepted(task), itemOf(task, job.itemId), answer.value.tasks);
};

const researched: ResultRule<'research'> = (task, { job: { itemId }, result: { failure, body } }) => {
  if (failure) return task;
  return itemId === null ? update(task, { plan: { findings: body } }) : withItem(task, itemId, { approach: body });
};

/** The Analyst: triage, then splitting until every card is small, then research on each. */
export const analysePhase: PhaseRule = {
  next(task, context) {
    const { phase } = position(task, context);
    if (phase === 'RESEARCH') {
      const waiting = toResearch(task).filter(({ id }) => !task.jobs.some(({ itemId }) => itemId === id));
      return { task, jobs: waiting.map(({ id }) => ({ step: 'research', itemId: id, isolated: id !== null })) };
    }
    if (hasJobs(task)) return { task };
    if (phase === 'TRIAGE') return { task, jobs: [{ step: 'triage' }] };
    if (phase === 'SPLIT') return { task, jobs: [{ step: 'split', itemId: toSplit(task, context)[0]?.id }] };
    return { task: toPlanning(task) };
  },
  ended: { triage: triaged, split, research: researched },
};
