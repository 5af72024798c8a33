import type { Command } from 'commander';
import { Refusal } from '@shared/refusal';
import { bullets, clip } from '@shared/text';
import { table } from '../describe';
import { perform, taskCommand } from '../options';

const STATUS_COMMANDS = [
  ['skip', 'skipped', 'do not build an item, and set aside what was built for it'],
  ['unskip', 'pending', 'build an item that was skipped'],
  ['done', 'complete', 'mark an item as done without its proof, and keep its work'],
] as const;

export function addItemCommands(program: Command): void {
  const item = program.command('item').description('read and correct the items of a PRD, a task list or a split card');

  perform(item.command('show <id> [item]').description('list the items, or print one'), async (cli, [id, itemId]) => {
    const { ownItems } = (await cli.call('task.detail', { id })).task;
    const items = ownItems.map(({ id, title, status, body, verify, approach, feedback, notes = [] }) => {
      return { id, title, status, body, verify, approach, findings: feedback, notes };
    });
    if (!itemId)
      return cli.print(items, () => table(items.map((each) => [each.id, each.status, clip(each.title, 90)])));
    const found = items.find((each) => each.id === itemId);
    if (!found) throw new Refusal(`The task has no item "${itemId}".`);
    const { title, status, body, verify, approach, findings, notes } = found;
    const sections = {
      [`${title} (${status})`]: body,
      Verify: verify,
      Approach: approach,
      Findings: findings,
      Notes: bullets(notes),
    };
    const written = Object.entries(sections).flatMap(([heading, text], at) =>
      text || at === 0 ? `# ${heading}\n\n${text}` : [],
    );
    cli.print(found, () => written.join('\n\n'));
  });

  for (const [name, status, description] of STATUS_COMMANDS) {
    taskCommand(item.command(`${name} <id> <item>`).description(description), (cli, [id, itemId]) =>
      cli.call('item.setStatus', { id, itemId, status }),
    );
  }
  taskCommand(
    item.command('verify <id> <item> <command>').description("correct an item's Verify command; '' for none"),
    (cli, [id, itemId, command]) => cli.call('item.setVerify', { id, itemId, command }),
  );
  taskCommand(
    item.command('approach <id> <item> <text>').description("replace the architect's approach to an item"),
    (cli, [id, itemId, text]) => cli.call('item.setApproach', { id, itemId, text }),
  );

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
