import { runBatch, type Asked } from '@shared/batch';
import type { Params } from '@shared/contract';
import type { BatchOutcome } from '@shared/model/views';
import { ifRefused } from '@shared/refusal';
import { EXIT } from '@shared/task-json';
import { oneLine } from '@shared/text';
import { describeTasks } from './describe';
import { tell, type Cli } from './session';

async function agree(cli: Cli, asked: Asked[]): Promise<true> {
  for (const { task, question, message } of asked)
    if (question.kind === 'trust') await cli.askForTrust(task.id, question, message);
  const others = asked.filter(({ question }) => question.kind !== 'trust');
  if (others.length > 0)
    await cli.confirm(others.map(({ task, message }) => `${oneLine(task.title)}: ${message}`).join('\n'));
  return true;
}

/** Acts on several cards and prints them all, each with why it was refused. Exits with 1 if any was. */
export async function actOnSeveral(cli: Cli, request: Params<'batch.run'>): Promise<number> {
  const send = (sent: Params<'batch.run'>): Promise<BatchOutcome[]> => cli.call('batch.run', sent);
  const outcomes = await runBatch(send, request, (asked) => agree(cli, asked).catch(ifRefused(false)));
  for (const { task, failure } of outcomes)
    if (failure)
      tell(
        `${task.id} ${oneLine(task.title)}: ${failure.message}${failure.question ? ' Pass --yes to go ahead.' : ''}`,
      );
  cli.print(
    outcomes.map(({ task, failure }) => ({ ...task, refused: failure?.message ?? null })),
    describeTasks,
  );
  return outcomes.some(({ failure }) => failure) ? EXIT.failed : EXIT.done;
}
