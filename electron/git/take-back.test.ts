import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { SandboxFolder } from '../runners/sandbox/folder';
import { readRecord } from '../support/files';
import { lendGit, loanSchema } from './private-git';
import { takeBack } from './take-back';
import { repository } from './testing/repository';

/** A worktree with a private git folder, in which `script` has been run. */
async function after(script: string) {
  const made = await repository();
  await lendGit(made.worktree);
  const [loan] = readRecord(new SandboxFolder(made.worktree.path).loans, z.array(loanSchema));
  const env = { ...process.env, GIT_DIR: loan.copy, GIT_WORK_TREE: loan.path };
  execFileSync('sh', ['-ec', script], { cwd: loan.path, env, stdio: 'pipe' });
  return { ...made, loan, log: () => made.work.git('log', '--format=%s', 'main..task') };
}

const commit = (name) => `echo ${name} > ${name}; git add ${name}; git commit -qm ${name};`;

test('commits and staged files come over, also when it is done twice', async () => {
  const { loan, work, log } = await after(
    `${commit('a')} echo b > b; git add b; git rm -q --cached README.md; git gc -q`,
  );
  for (const _ of [1, 2]) expect(await takeBack(loan), `time ${_}`).toEqual([]);
  expect(log()).toBe('a');
  expect(work.git('status', '--porcelain')).toBe('D  README.md\nA  b\n?? README.md');
  expect(work.git('show', ':b')).toBe('b');
});

test('a run that ends on another branch leaves HEAD there, and a branch that it has left is named', async () => {
  const { loan, work, log } = await after(`git switch -qc one; ${commit('a')} git switch -qc two task; ${commit('b')}`);
  const aside = await takeBack(loan);
  expect(aside.map((each) => work.git('log', '-1', '--format=%s', each.commit))).toEqual(['a']);
  expect([log(), work.git('log', '-1', '--format=%s'), work.git('branch', '--show-current')]).toEqual(['', 'b', '']);
});

test("a person's commit meanwhile stands, and the run's is named", async () => {
  const { loan, work, log } = await after(commit('a'));
  work.git('commit', '--quiet', '--allow-empty', '-m', 'By hand');
  expect(await takeBack(loan)).toHaveLength(1);
  expect(log()).toBe('By hand');
});

test('an object under a false name is not taken', async () => {
  const place = (text) => `$GIT_DIR/objects/$(echo ${text} | git hash-object -w --stdin | sed 's|..|&/|')`;
  const { loan, main, log } = await after(`${commit('a')} cp -f ${place('other')} ${place('a')}`);
  await expect(takeBack(loan)).rejects.toThrow();
  expect(log()).toBe('');
  expect(main.git('fsck', '--no-dangling')).toBe('');
});
