import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { launchElectron } from '../e2e/support/launch.mjs';
import { root } from '../scripts/lib/shell.mjs';

export const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
export const median = (values) => quantile(values, 0.5);

export async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

export async function until(test) {
  for (const deadline = Date.now() + 900_000; !(await test()); await delay(250)) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${test}`);
  }
}

export const memoryMiB = (pid) => Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
export const descriptors = (pid) => readdirSync(`/proc/${pid}/fd`).length;

/** The sample result that a stand-in for Claude Code ends with. */
export const RESULT = JSON.stringify({ type: 'result', is_error: false, result: '<promise>COMPLETE</promise>' });

/** A line of Claude Code's JSON, 1,000 bytes long with its newline. */
const message = (text) => JSON.stringify({ type: 'assistant', message: { content: [{ type: 'text', text }] } });
export const EVENT_LINE = `${message('word '.repeat(200).slice(0, 999 - message('').length))}\n`;

/** A scratch repository and data folder, and the built app on them. */
export class Rig {
  scratch = mkdtempSync(join(tmpdir(), 'rb-bench-'));
  repo = join(this.scratch, 'repo');
  home = join(this.scratch, 'data');
  env = {
    PATH: `${this.scratch}:${process.env.PATH}`,
    HOME: this.scratch,
    DISPLAY: process.env.DISPLAY,
    XAUTHORITY: process.env.XAUTHORITY ?? '',
    RALPHBOARD_HOME: this.home,
  };

  constructor(files = 1) {
    writeFileSync(this.at('.gitconfig'), '[user]\nname = Bench\nemail = bench@example.invalid\n');
    for (let n = 0; n < files; n++) {
      mkdirSync(join(this.repo, `d${n % 100}`), { recursive: true });
      writeFileSync(join(this.repo, `d${n % 100}`, `${n}.txt`), `${n}\n`.repeat(100));
    }
    this.bash('git init -qb main && git add . && git commit -qm First && git gc -q');
  }

  at = (name) => join(this.scratch, name);
  bash = (script, cwd = this.repo) => execFileSync('bash', ['-ec', script], { cwd, env: this.env, encoding: 'utf8' });
  cli = (...args) =>
    execFileSync(process.execPath, [join(root, 'bin/ralphboard.cjs'), ...args], {
      cwd: this.repo,
      env: { ...this.env, DISPLAY: '' },
      encoding: 'utf8',
    });

  /** Makes a shell script the `claude` on the PATH. */
  standIn = (script) =>
    writeFileSync(this.at('claude'), `#!/bin/bash\n[ "$1" = auth ] && exit\n${script}\n`, { mode: 0o755 });

  async open(settings) {
    this.app = await launchElectron(root, this.env);
    this.page = await this.app.firstWindow();
    await this.page.getByRole('button', { name: 'Add a repository' }).waitFor();
    this.project = (await this.call('project.add', { path: this.repo, settings })).id;
    this.pid = (await this.call('app.status', {})).pid;
  }

  async call(method, params) {
    const reply = await this.page.evaluate((request) => globalThis.ralphboard.request(...request), [method, params]);
    if (!reply.ok) throw new Error(reply.error.message);
    return reply.value;
  }

  add = async (title, settings = {}) =>
    (await this.call('task.add', { project: this.project, title, spec: title, workflow: 'quick', settings })).id;

  /** Starts a task, and resolves with the time at which it was asked to start once it has come to rest. */
  run = (id) =>
    this.page.evaluate(
      (taskId) =>
        new Promise((done) => {
          const askedAt = Date.now();
          globalThis.ralphboard.onEvents(
            (events) =>
              events.some(({ card }) => card?.id === taskId && card.activity === 'idle' && card.column !== 'backlog') &&
              done(askedAt),
          );
          globalThis.ralphboard.request('task.start', { id: taskId });
        }),
      id,
    );

  async close() {
    this.cli('quit');
    await this.app?.close();
    rmSync(this.scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

export const withRig = (files, measure) => async (report) => {
  const rig = new Rig(files);
  await measure(rig, report).finally(() => rig.close());
};
