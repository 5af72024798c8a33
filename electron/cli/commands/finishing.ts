import type { Command } from 'commander';
import { taskReport } from '@shared/reports';
import { EXIT, type TaskJson } from '@shared/task-json';
import type { MergeStrategy } from '@shared/words';
import { describeTask } from '../describe';
import { choice, perform, taskCommand } from '../options';
import { tell, type Cli } from '../session';

/** Waits for a merge, pull request or rewind to end, and exits with 1 if it failed. */
export async function awaitOperation(cli: Cli, begun: TaskJson): Promise<number> {
  const task = (await cli.until(begun.id)) ?? begun;
  const wasCancelled = task.column === 'backlog' && begun.column !== 'backlog';
  if (task.problem || wasCancelled) tell(task.problem ?? 'The task was cancelled meanwhile.');
  cli.print(task, (each) => describeTask({ ...each, problem: null }));
  return (task.problem || wasCancelled) && !task.merged ? EXIT.failed : EXIT.done;
}

export function addFinishingCommands(program: Command): void {
  perform(
    program.command('report <id>').description('print the handover and the proofs as Markdown'),
    async (cli, [id]) => {
      const { task } = await cli.call('task.detail', { id });
      cli.print({ id: task.id, markdown: taskReport(task), evidence: task.evidence }, ({ markdown }) => markdown);
    },
  );

  const merge = program
    .command('merge <id>')
    .description('merge the work into its base')
    .addOption(choice('--strategy <how>', "instead of the project's", ['squash', 'merge']))
    .option('--message <text>', 'the commit message')
    .option('--yes', 'even if it is unverified, or has doubts');
  perform<{ strategy?: MergeStrategy; message?: string }>(merge, async (cli, [id], { strategy, message }) => {
    const begun = await cli.asking(id, (answered) =>
      cli.call('changes.merge', { id, strategy, message, confirmed: answered.length > 0 }),
    );
    return awaitOperation(cli, begun);
  });

  perform(program.command('pr <id>').description('push the branch and open a pull request'), async (cli, [id]) =>
    awaitOperation(cli, await cli.call('changes.pullRequest', { id })),
  );

  perform(
    program.command('verify <id>').description('make the proofs again for a card in Review'),
    async (cli, [id]) => {
      cli.print(await cli.call('changes.verify', { id }), describeTask);
    },
  );

  perform(
    program.command('update-base <id>').description("bring the card's base up to its remote"),
    async (cli, [id]) => {
      cli.print(await cli.call('changes.updateBase', { id }), describeTask);
    },
  );

  const request = program
    .command('request-changes <id>')
    .description('send the work back to the loop')
    .requiredOption('--feedback <text>', 'what to change');
  taskCommand<{ feedback: string }>(request, (cli, [id], { feedback }) =>
    cli.call('changes.request', { id, feedback }),
  );

  perform(
    program.command('resolve <id>').description('merge the base into the branch, with an agent for any conflicts'),
    async (cli, [id]) => {
      cli.print(await cli.call('changes.resolve', { id }), describeTask);
    },
  );
}
