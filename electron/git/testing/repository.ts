import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { LocalRunner } from '../../runners/local';
import { hide } from '../hidden';
import { addWorktree } from '../worktree';

Object.assign(process.env, {
  RALPHBOARD_FROM_TERMINAL: '1',
  GIT_CONFIG_GLOBAL: join(import.meta.dirname, 'gitconfig'),
  GIT_CONFIG_NOSYSTEM: '1',
});

/** The guardian is a built program, which unit tests do without. Ending a tree needs no record of it. */
const runner = new LocalRunner({ record() {}, forget() {} });

export function folder(path: string) {
  const git = (...args: string[]) => execFileSync('git', args, { cwd: path, encoding: 'utf8', stdio: 'pipe' }).trim();
  function write(files: Record<string, string | Uint8Array>) {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(path, name)), { recursive: true });
      writeFileSync(join(path, name), text, { mode: String(text).startsWith('#!') ? 0o755 : 0o644 });
    }
  }
  return {
    path,
    git,
    write,
    read: (name: string) => readFileSync(join(path, name), 'utf8'),
    files: (ref: string) => git('ls-tree', '-r', '--name-only', ref).split('\n'),
    commit(files: Record<string, string | Uint8Array> = {}) {
      write(files);
      git('add', '--all');
      git('commit', '--quiet', '--no-verify', '-m', 'Work');
      return git('rev-parse', 'HEAD');
    },
  };
}

/** A real repository with one commit, and a worktree on the branch `task` in which `PLAN.md` is hidden. */
export async function repository(files = {}) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'rb-git-')));
  onTestFinished(() => rmSync(scratch, { recursive: true, force: true }));
  mkdirSync(join(scratch, 'repo'));
  const main = folder(join(scratch, 'repo'));
  main.git('init', '--quiet', '--initial-branch=main');
  const first = main.commit({ 'README.md': 'A project\n', ...files });
  const supervision = { runner, taskId: 't' };
  const place = { repo: main.path, path: join(scratch, 'own', 'task'), branch: 'task', supervision };
  const worktree = await addWorktree(place, 'refs/heads/main');
  await hide(worktree, ['PLAN.md'], {});
  return { scratch, main, first, worktree, supervision, work: folder(worktree.path) };
}
