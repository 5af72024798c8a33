import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, isAlive, isSoak, seeded, test, type Board } from './support/board';
import { chaoticAgent } from './support/chaos/agent';
import { Oracle } from './support/chaos/oracle';
import { Person } from './support/chaos/person';

const [ROUNDS, KILLS] = isSoak ? [40, 25] : [1, 8];

/** The seed fixes what is done. Where a kill lands in it depends on the machine. */
const FIRST_SEED = Number(process.env.RALPHBOARD_SEED ?? 1);

const OPEN_CARDS = 3;

async function atRest(board: Board) {
  for (const { id } of await board.ok('task', 'list')) await board.wait(id);
  return { tasks: await board.ok('task', 'list'), deleted: await board.ok('task', 'list', '--trash') };
}

async function addCard(board: Board, person: Person, number: number) {
  const workflow = person.pick(['quick', 'quick', 'ralph', 'list']);
  if (workflow !== 'list') return board.add(`Card ${number}`, '--workflow', workflow);
  const file = `../specs/${number}/tasks.md`;
  board.write({ [file]: '- [ ] 1.1 [P] One\n- [ ] 1.2 [P] Two\n- [ ] 1.3 Three\n' });
  return board.ok('import', file);
}

for (let seed = FIRST_SEED; seed < FIRST_SEED + ROUNDS; seed++) {
  test(`nothing is lost in ${KILLS} kills among random agents and users, with seed ${seed} @soak`, async ({
    board,
  }) => {
    test.setTimeout(KILLS * 40_000);
    const random = seeded(seed * 1_000_003);
    const oracle = new Oracle(board);
    const person = new Person(board, oracle, random);
    board.commit({ '.gitignore': '*.local\n', 'shared.txt': 'first\n' });
    board.write({ 'README.md': 'Not staged\n', 'staged.txt': 'Staged\n', 'untracked.txt': 'Untracked\n' });
    board.git('add', 'staged.txt');
    oracle.acceptCheckout();
    const agent = board.agent(chaoticAgent, { journal: oracle.journal, seed });
    await board.ok('project', 'add', '--agent-command', agent, '--max-iterations', '4');
    await person.changeSettings();

    let { tasks, deleted } = await atRest(board);
    for (let [kills, cards] = [0, 0]; kills < KILLS;) {
      const open = [...tasks, ...deleted].filter(({ merged }) => !merged);
      if (open.length < OPEN_CARDS) await addCard(board, person, ++cards);
      if (random() < 0.5) person.returnToBase();
      if (random() < 0.08) await person.changeSettings();
      for (const task of open) if (random() < 0.7) person.useHands(task);

      const unlock = random() < 0.1 ? person.lockBase() : null;
      const { pid } = await board.ok('status');
      const commands = open.map((task) => person.command(task, deleted.includes(task)));
      oracle.note(commands.map((words) => words.join(' ')).join('; '));
      const given = Promise.all(commands.map((words) => board.run(words)));
      if (commands.length > 0 && random() < 0.6) {
        await delay(200 + random() * 1300);
        process.kill(pid, 'SIGKILL');
        await expect.poll(() => isAlive(pid), { intervals: [10] }).toBe(false);
        oracle.note(`kill ${++kills}`);
        const { worktree } = person.pick(open);
        if (random() < 0.3 && worktree && existsSync(worktree)) person.write(worktree);
      }
      await given;
      ({ tasks, deleted } = await atRest(board));
      unlock?.();
      oracle.judge(tasks);
      expect(tasks.filter(({ stop }) => stop?.reason === 'error').map(({ stop }) => stop)).toEqual([]);
    }
    expect(board.git('log', '--name-only', '--format=', 'main')).not.toMatch(/IMPLEMENTATION_PLAN|\.ralph/);
    if (isSoak) console.log(`Seed ${seed}: ${oracle.contents.length} contents, ${oracle.verifiedSeen} verified clones`);
    expect(oracle.contents.length).toBeGreaterThan(0);
  });
}
