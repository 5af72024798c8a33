import { once } from 'node:events';
import type { Command } from 'commander';
import { defuse, plainText } from '@shared/escapes';
import type { Run } from '@shared/model/run';
import { isCheckRun } from '@shared/steps';
import { isActive } from '@shared/task-view';
import { describeMatches } from '@shared/text';
import { perform } from '../options';
import type { Cli } from '../session';

const heading = (run: Run): string => {
  const words = [run.step, !isCheckRun(run) && run.iteration, run.itemId && `item ${run.itemId}`, run.command];
  return `== ${words.filter(Boolean).join(' ')}\n`;
};

/** Passes each run's log to `write` a page at a time. With `follow`, it goes on until the task is at rest. */
async function stream(
  cli: Cli,
  id: string,
  { raw, follow }: LogOptions,
  write: (run: Run, text: string) => Promise<void>,
): Promise<void> {
  const offsets = new Map<string, number>();
  const finished = new Set<string>();
  const connection = await cli.connect();
  let notify = (): void => undefined;
  if (follow) connection.onEvent(() => notify());

  for (;;) {
    const changed = new Promise<void>((resolve) => (notify = resolve));
    const task = await cli.call('task.show', { id });
    for (const run of task.runs.filter((each) => !finished.has(each.id))) {
      if (follow && run.endedAt === null && !offsets.has(run.id))
        await cli.call('log.watch', { runId: run.id, on: true });
      for (let isBehind = true; isBehind;) {
        const { text, from, to, size } = await cli.call('log.read', {
          runId: run.id,
          view: raw ? 'bytes' : 'activity',
          from: offsets.get(run.id) ?? 0,
        });
        offsets.set(run.id, to);
        await write(run, text);
        isBehind = to < size && to > from;
      }
      if (run.endedAt !== null) finished.add(run.id);
    }
    if (!follow || !isActive(task)) return;
    await Promise.race([changed, connection.closed]);
  }
}

async function search(cli: Cli, id: string, text: string): Promise<void> {
  const [found, { runs }] = await Promise.all([cli.call('log.search', { id, text }), cli.call('task.show', { id })]);
  cli.print(found, ({ total, matches }) => {
    const listed = runs.toReversed().flatMap((run) => {
      const lines = matches.filter(({ runId }) => runId === run.id).map(({ excerpt }) => excerpt);
      return lines.length > 0 ? heading(run) + lines.join('\n') : [];
    });
    return [...listed, describeMatches(total, matches.length)].join('\n');
  });
}

interface LogOptions {
  follow?: boolean;
  raw?: boolean;
  search?: string;
}

export function addLogCommand(program: Command): void {
  const logs = program
    .command('logs <id>')
    .description("print what the task's runs did")
    .option('--follow', 'keep printing until the task is idle or paused')
    .option('--raw', 'everything that the runs printed, as they printed it')
    .option('--search <text>', 'only the lines that have this, in any case');

  perform<LogOptions>(logs, async (cli, [id], options) => {
    if (options.search !== undefined) return search(cli, id, options.search);
    const { isTTY } = process.stdout;
    const collected = new Map<string, Run & { text: string }>();
    let last: Run | undefined;
    await stream(cli, id, options, async (run, page) => {
      // A terminal doubles up line ends, which is no part of what the program printed.
      const text =
        isTTY && !cli.options.json ? defuse(page) : options.raw ? page.replaceAll('\r\n', '\n') : plainText(page);
      if (cli.options.json)
        return void collected.set(run.id, { ...run, text: (collected.get(run.id)?.text ?? '') + text });
      if (text === '') return;
      const lead = last?.id === run.id || options.raw ? '' : plainText(heading(run));
      last = run;
      if (!process.stdout.write(lead + text)) await once(process.stdout, 'drain');
    });
    cli.print([...collected.values()], () => '');
  });
}
