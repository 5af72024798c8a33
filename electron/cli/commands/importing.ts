import { resolve } from 'node:path';
import type { Command } from 'commander';
import { isComplete } from '@shared/item';
import { SETTING_FIELDS } from '@shared/setting-fields';
import { clip, count } from '@shared/text';
import type { WorkflowName } from '@shared/words';
import { describeTask, table } from '../describe';
import { choice, perform, readFields, taskCommand, withFields } from '../options';
import { tell } from '../session';
import type { SettingsPatch } from './projects';

export function addImportCommands(program: Command): void {
  perform(
    program.command('inspect <file>').description('show what is understood of a plan, PRD or task list'),
    async (cli, [file]) => {
      const { format, kind, title, total, done, items } = await (
        await import('../../projects/inspect')
      ).inspectFile(resolve(file));
      const shown = items.map((item) => {
        const { id, status, dependsOn, parallel, verify, fixOf } = item;
        return {
          id,
          title: item.title,
          status,
          done: isComplete(item),
          dependsOn,
          parallel,
          kind: item.kind,
          verify,
          fixOf,
        };
      });
      const rows = shown.map((item) => [item.done ? '[x]' : '[ ]', item.id, clip(item.title, 90)]);
      cli.print(
        { format, kind, title, total, done, items: shown },
        () => `${kind} (${format}): ${done} of ${count(total, 'item')} done\n${table(rows)}`,
      );
    },
  );

  const importing = program
    .command('import [file]')
    .description('make a task from a PRD or task list; with no file, list those in the project');
  perform<{ trust?: boolean }>(
    withFields(importing.option('--trust', 'trust its Verify commands'), SETTING_FIELDS),
    async (cli, [file], options) => {
      if (!file)
        return cli.print(
          await cli.call('import.find', { project: cli.project }),
          (files) => files.join('\n') || 'None found.',
        );
      const path = resolve(file);
      (await cli.call('import.inspect', { path })).warnings.forEach(tell);
      const settings = readFields<SettingsPatch>(options, SETTING_FIELDS);
      const task = await cli.call('import.file', { project: cli.project, path, settings, trust: options.trust });
      if (task.workflow === 'prd' && settings.push === undefined)
        tell('Its branch will be pushed at the end, unless --no-push or the settings turn that off.');
      cli.print(task, describeTask);
    },
  );

  const issues = program
    .command('import-issues')
    .description("make cards from the repository's open GitHub issues")
    .option('--label <name>', 'only issues with this label')
    .addOption(choice('--workflow <name>', 'how they are run', ['pipeline', 'ralph']));
  perform<{ label?: string; workflow?: WorkflowName }>(issues, async (cli, _, { label, workflow }) => {
    const result = await cli.call('import.issues', { project: cli.project, label, workflow });
    cli.print(
      result,
      ({ added, skipped }) => `Added ${count(added.length, 'card')}; ${skipped} were on the board already.`,
    );
  });

  const redo = program
    .command('redo <id> <item>')
    .description('do an item again, then adapt what depends on it')
    .requiredOption('--feedback <text>', 'what should be different');
  taskCommand<{ feedback: string }>(redo, (cli, [id, itemId], { feedback }) =>
    cli.call('item.redo', { id, itemId, feedback }),
  );

  taskCommand(
    program.command('accept <id> <item>').description('accept a document that waits for a person'),
    (cli, [id, itemId]) => cli.call('item.accept', { id, itemId }),
  );
}
