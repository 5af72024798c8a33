import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { SandboxFolder } from '../runners/sandbox/folder';
import { readRecord } from '../support/files';
import { makePrivateGit, privateGitSchema } from './private-git';
import { takeBack } from './take-back';
import { repository } from './testing/repository';

/** A worktree with a private git folder, in which `script` has been run. */
async function after(script: string) {
  const made = await repository();
  await makePrivateGit(made.worktree);
  const [record] = readRecord(new SandboxFolder(made.worktree.path).gitRecord, z.array(privateGitSchema));
  const env = { ...process.env, GIT_DIR: record.copy, GIT_WORK_TREE: record.path };
  execFileSync('sh', ['-ec', script], { cwd: record.path, env, stdio: 'pipe' });
  const aside = [];
  const take = () =>
    takeBack(record, async ({ commit }) => aside.push(made.work.git('log', '-1', '--format=%s', commit)));
  return { ...made, take, aside, log: () => made.work.git('log', '--format=%s', 'main..task') };
}

const commit = (name) => `echo ${name} > ${name}; git add ${name}; git commit -qm ${name};`;

test('commits and staged files come over, also when it is done twice', async () => {
  const { take, aside, work, log } = await after(
    `${commit('a')} echo b > b; git add b; git rm -q --cached README.md; git gc -q`,
  );
  await take();
  await take();
  expect(aside).toEqual([]);
  expect(log()).toBe('a');
  expect(work.git('status', '--porcelain')).toBe('D  README.md\nA  b\n?? README.md');
  expect(work.git('show', ':b')).toBe('b');
});

test('a run that ends on another branch leaves HEAD there, and a branch that it has left is named', async () => {
  const { take, aside, work, log } = await after(
    `git switch -qc one; ${commit('a')} git switch -qc two task; ${commit('b')}`,
  );
  await take();
  expect(aside).toEqual(['a']);
  expect([log(), work.git('log', '-1', '--format=%s'), work.git('branch', '--show-current')]).toEqual(['', 'b', '']);
});

test("a person's commit meanwhile stands, and the run's is named", async () => {
  const { take, aside, work, log } = await after(commit('a'));
  work.git('commit', '--quiet', '--allow-empty', '-m', 'By hand');
  await take();
  expect(aside).toEqual(['a']);
  expect(log()).toBe('By hand');
});

test('an object under a false name is not taken', async () => {
  const place = (text) => `$GIT_DIR/objects/$(echo ${text} | git hash-object -w --stdin | sed 's|..|&/|')`;
  const { take, main, log } = await after(`${commit('a')} cp -f ${place('other')} ${place('a')}`);
  await expect(take()).rejects.toThrow();
  expect(log()).toBe('');
  expect(main.git('fsck', '--no-dangling')).toBe('');
});

test('a branch that git refuses holds up neither the work nor a stash', async () => {
  const refused = `git switch -qc bad; printf '[submodule "x"]\\n\\tpath = x\\n\\turl = -u\\n' > .gitmodules; git add .gitmodules; git commit -qm Bad`;
  const { take, aside, log } = await after(
    `${refused}; git switch -q task; ${commit('a')} echo b > a; git stash -q -m Kept`,
  );
  await expect(take()).rejects.toThrow();
  expect([log(), aside]).toEqual(['a', ['On task: Kept']]);
});
