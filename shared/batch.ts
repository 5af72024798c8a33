import type { Params } from './contract';
import type { Question } from './model/failure';
import type { TaskJson } from './model/task-json';
import type { BatchOutcome } from './model/views';

/** A card that was refused for want of an answer. */
export interface Asked {
  task: TaskJson;
  message: string;
  question: Question;
}

/** Acts on several cards. If some have a question and `agree` says yes to those, all that were refused are tried again. */
export async function runBatch(
  send: (request: Params<'batch.run'>) => Promise<BatchOutcome[]>,
  request: Params<'batch.run'>,
  agree: (asked: Asked[]) => Promise<boolean>,
): Promise<BatchOutcome[]> {
  const answered: Asked[] = [];
  const keyOf = ({ task, question }: Asked): string => `${task.id} ${question.kind}`;
  let outcomes = await send(request);
  for (;;) {
    const known = new Set(answered.map(keyOf));
    const asked = outcomes
      .flatMap(({ task, failure }) =>
        failure?.question ? { task, message: failure.message, question: failure.question } : [],
      )
      .filter((each) => !known.has(keyOf(each)));
    if (asked.length === 0 || !(await agree(asked))) return outcomes;
    answered.push(...asked);
    const again = await send({
      ...request,
      backlogOf: undefined,
      withBelow: undefined,
      ids: outcomes.flatMap(({ task, failure }) => (failure ? task.id : [])),
      confirmed: answered.flatMap(({ task, question }) => (question.kind === 'trust' ? [] : task.id)),
    });
    const latest = new Map(again.map((outcome) => [outcome.task.id, outcome]));
    outcomes = outcomes.map((outcome) => latest.get(outcome.task.id) ?? outcome);
  }
}
