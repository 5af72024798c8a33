import { join } from 'node:path';
import { expect, stepsOf, test } from './support/board';
import { MODELS, scriptModel } from './support/model-server';
import { picture } from './support/pictures';
import { sandboxed } from './support/sandbox';
import { inTerminal } from './support/terminal';

test('a person takes over from a running agent in their own terminal, and the loop goes on from their work', async ({
  board,
}) => {
  await sandboxed(
    board,
    (a) => (a.iteration === 1 ? (a.write('agents.txt'), a.hang()) : a.done()),
    null,
    '--check',
    'test -f mine.txt',
  );
  const id = await board.startQuick();
  await board.reached();
  const terminal = inTerminal(board, 'take-over', id);
  await expect.poll(terminal.text).toMatch(/hand-back\w+.*[#$]/);
  expect(await board.show(id)).toMatchObject({
    takenOver: true,
    runs: [{ outcome: 'stopped' }, { step: 'take-over' }],
  });

  // Ctrl+C ends the command, and not the session.
  terminal.type('echo sleeping$((1 + 1)); sleep 1000\r');
  await expect.poll(terminal.text).toContain('sleeping2');
  terminal.type('\x03');
  await expect.poll(terminal.text).toMatch(/\^C.*[#$]/);
  terminal.type('stty size > mine.txt; sleep 1000 & exit\r');
  expect(await terminal.exited).toBe(0);
  const task = await board.wait(id);
  expect(task).toMatchObject({ verified: true, takenOver: false });
  expect(board.git('show', `${task.branch}:mine.txt`)).toBe('40 110');
  expect(board.files(task.branch)).toContain('agents.txt');
  expect(board.calls()[1].prompt).toContain('A person has worked on this');
  expect(board.runProcesses()).toEqual([]);
});

test('a take-over that is left on another branch keeps its files, and says so', async ({ board }) => {
  await board.project(undefined, '--check=true');
  const { id, worktree } = await board.quick();
  const terminal = inTerminal(board, 'take-over', id);
  await expect.poll(terminal.text).toMatch(/hand-back\w+.*[#$]/);
  terminal.type('git switch -qc elsewhere main; echo mine > draft.txt; exit\r');
  expect(await terminal.exited).toBe(1);
  expect(await board.show(id)).toMatchObject({ verified: false, problem: expect.stringContaining('is on elsewhere') });
  expect(board.read(join(worktree, 'draft.txt'))).toBe('mine\n');
});

/** How each CLI is shown a picture, if not with its prompt. */
const READING = {
  claude: (path: string) => [{ tool: 'Read', input: { file_path: path } }],
  gemini: (path: string) => [{ tool: 'read_file', input: { file_path: path } }],
};

/** What a CLI asks a person before it shows the conversation, and its second choice once that is marked. */
const QUESTIONS = { claude: ['Trustthisfolder?', '❯Yes'], codex: ['Trynewmodel', '›2.'] };

/** Keys that come too early are ignored, so the arrow is pressed until it shows. */
async function answer({ type, text }, question: string, marked: string) {
  await expect.poll(text, { timeout: 40_000 }).toContain(question);
  await expect.poll(() => text().includes(marked) || type('\x1b[B'), { intervals: [2000] }).toBe(true);
  type('\r');
}

for (const [agent, model] of Object.entries(MODELS)) {
  test(`the real ${agent} is shown a picture, and its conversation is taken over, in the sandbox`, async ({
    board,
  }) => {
    const requests = await scriptModel(board, (request) => [
      ...(READING[agent]?.(/\.ralph-vibe-kanban\/attachments\/[\w.-]+/.exec(request)?.[0]) ?? []),
      { run: 'touch work.txt' },
      { say: 'The marmalade is done.\n<promise>COMPLETE</promise>' },
    ]);
    const trusted = { hasCompletedOnboarding: true, customApiKeyResponses: { approved: ['dummy'] } };
    board.write({ '.claude.json': JSON.stringify(trusted) }, board.env.HOME);
    board.write({ 'mock-up.png': picture(200, 30, 30) }, board.scratch);
    await board.ok('project', 'add', '--agent', agent, '--model', model, '--permissions=sandbox', '--check=true');
    const { id, worktree } = await board.quick('A task', '--attach', join(board.scratch, 'mock-up.png'));
    expect(requests.at(-1)).toMatch(/image\/(?:png|jpeg)/);

    const terminal = inTerminal(board, 'take-over', id);
    if (QUESTIONS[agent]) await answer(terminal, ...QUESTIONS[agent]);
    await expect.poll(terminal.text, { timeout: 40_000 }).toContain('marmalade');
    board.write({ 'mine.txt': 'mine' }, worktree);
    await board.ok('hand-back', id);
    expect(await terminal.exited).toBe(0);

    const task = await board.wait(id);
    expect(task).toMatchObject({ verified: true, ...(agent === 'claude' && { refusedHosts: [] }) });
    expect(stepsOf(task).slice(-2)).toEqual(['take-over', 'check']);
    expect(board.files(task.branch)).toEqual(['README.md', 'mine.txt', 'work.txt']);
    expect(board.runProcesses()).toEqual([]);
  });
}
