import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Board } from '../board';
import type { Oracle } from './oracle';

export const CHECKS = [
  'echo report > report.txt; test ! -e broken',
  'test -f README.md && test ! -e broken -o -e excuse.local',
];

/** Someone who uses the board and git at random. What they try may be refused. */
export class Person {
  private written = 0;

  constructor(
    private board: Board,
    private oracle: Oracle,
    private random: () => number,
  ) {}

  pick = <T>(options: T[]) => options[Math.floor(this.random() * options.length)];

  private git(command: string, cwd: string) {
    this.board.shell(`{ ${command}; } || true`, cwd);
  }

  write(folder: string, name = this.pick(['draft-N.txt', 'notes/N.local', 'deep/er/N.txt'])) {
    this.board.write({ [name.replace('N', `${this.written++}`)]: this.oracle.newContent() }, folder);
  }

  /** Something done by hand, while all tasks are at rest. */
  useHands({ worktree, branch, merged }) {
    const { board, oracle } = this;
    if (merged || !worktree || !existsSync(worktree)) return;
    const isOnBase = board.git('branch', '--show-current') === 'main';
    const inCheckout = (command: string) => (this.git(command, board.repo), oracle.acceptCheckout());
    const deeds = [
      () => this.write(worktree),
      () => this.write(worktree),
      () => this.write(worktree),
      () => oracle.destroying(() => this.write(worktree, 'shared.txt')),
      () => (this.write(worktree), this.git('git add -A; git commit -qm Mine', worktree)),
      () => (this.git(`git switch -qc polish-${this.written}`, worktree), this.write(worktree)),
      () => oracle.destroying(() => this.git('git reset -q --soft main', worktree)),
      () => oracle.destroying(() => board.git('update-ref', '-d', `refs/heads/${branch}`)),
      () => oracle.destroying(() => rmSync(worktree, { recursive: true })),
      () =>
        isOnBase &&
        inCheckout(`echo ${this.written++} > shared.txt; git add shared.txt; git commit -qm Base shared.txt`),
      () => {
        if (!isOnBase) return;
        oracle.destroying(() => board.git('worktree', 'remove', '--force', worktree));
        inCheckout(`git switch -q ${branch}`);
      },
    ];
    const deed = this.pick(deeds);
    oracle.note(`in ${worktree}: ${deed}`.replace(/\s+/g, ' '));
    deed();
  }

  returnToBase() {
    this.git('git switch -q main', this.board.repo);
    this.oracle.acceptCheckout();
  }

  /** A command that is likely to set something going for a task in this state. */
  command(task, isDeleted: boolean): string[] {
    const { id, ralphStatus, stop, runs } = task;
    if (isDeleted)
      return this.pick([
        ['task', 'restore', id],
        ['task', 'restore', id],
        ['task', 'restore', id],
        ['storage', '--free'],
      ]);
    if (!task.branch) return ['start', id];
    if (ralphStatus === 'awaitingapproval') return ['approve', id];
    const iteration = String(this.pick(runs)?.iteration ?? 1);
    const onward = stop || task.column === 'backlog' ? ['resume', id] : ['request-changes', id, '--feedback', 'More'];
    const chosen = this.pick([
      ...Array(5).fill(onward),
      ['merge', id, '--yes', '--strategy', this.pick(['squash', 'merge'])],
      task.verified ? ['merge', id] : ['merge', id, '--yes'],
      ['rewind', id, iteration],
      ['rewind', id, iteration],
      ['rewind', id, 'undo', '--yes'],
      ['task', 'delete', id, '--yes'],
      ['task', 'delete', id, '--yes'],
      ['resolve', id],
      task.column === 'review' ? ['verify', id] : ['cancel', id],
    ]);
    if (chosen[0] === 'merge') this.oracle.merges++;
    return chosen;
  }

  async changeSettings() {
    this.oracle.check = this.pick(CHECKS);
    const setup = this.pick(['', 'mkdir -p tools; echo made > tools/made']);
    await this.board.ok('project', 'set', '--check', this.oracle.check, '--setup', setup);
  }

  /** Leaves a lock on the base, as a git that has crashed does, and returns what removes it. */
  lockBase() {
    this.board.write({ '.git/refs/heads/main.lock': '' });
    return () => rmSync(join(this.board.repo, '.git/refs/heads/main.lock'));
  }
}
