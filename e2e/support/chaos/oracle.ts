// What must hold whatever has happened. It is judged from git and the disk alone, with no code of the product's.
import { createHash } from 'node:crypto';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Board } from '../board';

const blobOf = (content: string) =>
  createHash('sha1')
    .update(`blob ${Buffer.byteLength(content)}\0${content}`)
    .digest('hex');

function contentsIn(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    // The clean checkout is no place from which work can be had back.
    if (entry.name === '.git' || entry.name.startsWith('clean-')) return [];
    return entry.isDirectory() ? contentsIn(path) : [readFileSync(path, 'utf8')];
  });
}

export class Oracle {
  journal: string;
  /** The check that the project has just now. */
  check = '';
  /** Merges that have been asked for since the checkout was last looked at. */
  merges = 0;
  verifiedSeen = 0;
  private story: string[] = [];
  private byPerson: string[] = [];
  private givenUp = new Set<string>();
  private checkout = { head: '', rest: '' };

  constructor(private board: Board) {
    this.journal = join(board.scratch, 'journal.jsonl');
    writeFileSync(this.journal, '');
  }

  private entries = () =>
    readFileSync(this.journal, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));

  get contents(): string[] {
    return [...this.byPerson, ...this.entries().flatMap(({ left }) => left ?? [])];
  }

  /** Notes what is done, to be read when something has been lost. */
  note(deed: string) {
    this.story.push(`${Date.now()} ${deed}`);
  }

  private judgeReach() {
    expect(this.outOfReach(), `contents out of reach after\n${this.story.slice(-15).join('\n')}`).toEqual([]);
  }

  /** A text that is found nowhere else, and has to stay within reach from now on. */
  newContent() {
    this.byPerson.push(`content by hand ${this.byPerson.length}\n`);
    return this.byPerson.at(-1);
  }

  private outOfReach() {
    const onDisk = new Set(contentsIn(join(this.board.home, 'worktrees')));
    const held = this.board.git('rev-list', '--objects', '--glob=refs/*');
    return this.contents.filter((text) => !this.givenUp.has(text) && !onDisk.has(text) && !held.includes(blobOf(text)));
  }

  /** What a person destroys with their own hands is not the app's to answer for. */
  destroying(deed: () => void) {
    this.judgeReach();
    deed();
    for (const text of this.outOfReach()) this.givenUp.add(text);
  }

  private checkoutNow() {
    const { git, read } = this.board;
    const state = [git('symbolic-ref', 'HEAD'), git('status', '--porcelain'), git('diff'), git('diff', '--cached')];
    return { head: git('rev-parse', 'HEAD'), rest: [...state, read('untracked.txt')].join('\n') };
  }

  /** For after the person has changed their checkout. */
  acceptCheckout() {
    [this.checkout, this.merges] = [this.checkoutNow(), 0];
  }

  private judgeCheckout() {
    const now = this.checkoutNow();
    expect(now.rest, "the user's checkout").toBe(this.checkout.rest);
    const range = `${this.checkout.head}...${now.head}`;
    const [lost, gained] = this.board.git('rev-list', '--first-parent', '--left-right', '--count', range).split('\t');
    expect([Number(lost), Number(gained) <= this.merges], 'commits other than merges').toEqual([0, true]);
    this.acceptCheckout();
  }

  private judgeVerified({ branch }) {
    const clone = mkdtempSync(join(this.board.scratch, 'clone-'));
    this.board.git('clone', '--quiet', '--branch', branch, this.board.repo, clone);
    expect(() => this.board.shell(this.check, clone), `the check on a clone of ${branch}`).not.toThrow();
    rmSync(clone, { recursive: true });
    this.verifiedSeen++;
  }

  /** All tasks must be at rest. */
  judge(tasks) {
    this.judgeReach();
    for (const task of tasks) if (task.verified && !task.merged && task.worktree) this.judgeVerified(task);
    this.judgeCheckout();
    expect(
      this.entries().filter(({ twoAlive }) => twoAlive),
      'two agents in a worktree',
    ).toEqual([]);
  }
}
