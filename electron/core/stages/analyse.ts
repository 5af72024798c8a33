import { newItem, type Item } from '@shared/item';
import type { Task } from '@shared/task';
import { readAnswer, splitAnswer, triageAnswer, type SplitAnswer } from '../../formats/answers';
import { position, toResearch, toSplit } from '../position';
import { counted, halt, itemOf, toPlanning, withItem } from '../state';
import type { StageRule } from '../types';

const MAX_BAD_ANSWERS = 3;

function retried(task: Task, error: string): Task {
  const badAnswers = task.counters.badAnswers + 1;
  const told = { ...counted(task, { badAnswers }), feedback: `Your last answer could not be used.\n\n${error}` };
  return badAnswers < MAX_BAD_ANSWERS
    ? told
    : halt(told, 'bad-answer', `${badAnswers} answers could not be used. ${error}`);
}

const accepted = (task: Task): Task => ({ ...counted(task, { badAnswers: 0 }), feedback: null });

function triaged(before: Task, text: string | null): Task {
  const answer = readAnswer(triageAnswer, text);
  if ('error' in answer) return retried(before, answer.error);
  const { estimate = null, priority, duplicateOf, question } = answer.value;
  const task = { ...accepted(before), estimate, priority: before.priority ?? priority ?? null };
  if (duplicateOf)
    return halt(task, 'needs-input', `This looks like a duplicate of ${duplicateOf}. Resume to go on anyway.`);
  return question ? halt(task, 'needs-input', question) : task;
}

/** Puts the parts in the place of the card. They inherit what it waited for, and what waited for it waits for them. */
function withParts(task: Task, parent: Item | undefined, parts: SplitAnswer['tasks']): Task {
  const taken = new Set([...task.items, ...task.splitItems].map(({ id }) => id));
  const clashes = parent !== undefined && parts.some(({ id }) => taken.has(id));
  const idOf = (id: string): string => (clashes ? `${parent.id}/${id}` : id);
  const items = parts.map(({ id, title, spec, estimate, after }) =>
    newItem({
      id: idOf(id),
      title,
      body: spec,
      estimate,
      partOf: parent?.id ?? null,
      dependsOn: [...(parent?.dependsOn ?? []), ...after.map(idOf)],
    }),
  );
  if (!parent) return { ...task, items };
  const rewired = (item: Item): Item => ({
    ...item,
    dependsOn: item.dependsOn.flatMap((id) => (id === parent.id ? items.map((part) => part.id) : [id])),
  });
  return {
    ...task,
    items: task.items.flatMap((item) => (item === parent ? items : [rewired(item)])),
    splitItems: [...task.splitItems, parent],
  };
}

/** The Analyst: triage, then splitting until every card is small, then research on each. */
export const analyse: StageRule = {
  next(task, { settings }) {
    const { phase } = position(task, settings);
    if (phase === 'RESEARCH') {
      const waiting = toResearch(task).filter(({ id }) => !task.jobs.some(({ itemId }) => itemId === id));
      return { task, jobs: waiting.map(({ id }) => ({ step: 'research', itemId: id, isolated: id !== null })) };
    }
    if (task.jobs.length > 0) return { task };
    if (phase === 'TRIAGE') return { task, jobs: [{ step: 'triage' }] };
    if (phase === 'SPLIT') return { task, jobs: [{ step: 'split', itemId: toSplit(task, settings)[0]?.id }] };
    return { task: toPlanning(task) };
  },
  absorb(task, job, result) {
    if (result.kind !== 'agent' || result.failure) return task;
    if (job.step === 'triage') return triaged(task, result.answer);
    if (job.step === 'research') {
      return job.itemId === null
        ? { ...task, findings: result.body }
        : withItem(task, job.itemId, { approach: result.body });
    }
    const answer = readAnswer(splitAnswer, result.answer);
    if ('error' in answer) return retried(task, answer.error);
    return withParts(accepted(task), itemOf(task, job.itemId), answer.value.tasks);
  },
};
