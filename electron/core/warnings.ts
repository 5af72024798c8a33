import { isComplete } from '@shared/item';
import type { ItemSummary } from '@shared/model/item';
import type { Task } from '@shared/model/task';
import { someOf } from '@shared/text';
import type { ChangedFile } from '@shared/views';
import { itemsOf } from './task';

const TEST_FILE =
  /(?:^|\/)(?:tests?|specs?|__tests__|e2e)\/.*\.(?!md$)\w+$|[._-](?:test|spec)s?\.\w+$|(?:^|\/)test[._-][^/]*$|[a-z]Tests?\.\w+$/;
const RUNNER_CONFIG =
  /(?:^|\/)(?:(?:jest|vitest|playwright|karma|cypress|eslint)\.conf(?:ig)?\.\w+|\.mocharc.*|\.eslintrc.*|pytest\.ini|tox\.ini|conftest\.py|phpunit\.xml.*|\.rspec|Makefile|[Jj]ustfile)$/;

export interface Scripts {
  before: Record<string, unknown>;
  after: Record<string, unknown>;
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** Builders annotate and reword items, so an item is still there if most of its words are. */
function isSameItem(original: string, current: string): boolean {
  const have = new Set(wordsOf(current));
  const wanted = wordsOf(original);
  return wanted.filter((word) => have.has(word)).length >= wanted.length * 0.8;
}

/** The package scripts that the checks name, and those which these run in turn. */
function scriptsRun(checks: string[], { before, after }: Scripts): string[] {
  const names = Object.keys({ ...before, ...after });
  const mentioned = (command: unknown): string[] => {
    const words = String(command ?? '').split(/[\s;&|"']+/);
    return names.filter((name) => words.includes(name) || words.includes(name.replace(/^(?:pre|post)/, '')));
  };
  const found = new Set(checks.flatMap(mentioned));
  for (const name of found) for (const next of mentioned(before[name])) found.add(next);
  return [...found];
}

const INTERPRETED_FILE = /\b(?:sh|bash|node|python3?|ruby|tsx)\s+(?:\.\/)?([\w./-]+)/g;
const FIRST_WORD = /(?:^|[;&|]\s*)(?:\.\/)?([\w./-]+)/g;

/** The files that a command executes. One that it merely looks at is the work itself. */
const filesExecutedBy = (command: string): (string | undefined)[] =>
  [...command.matchAll(FIRST_WORD), ...command.matchAll(INTERPRETED_FILE)].map((match) => match[1]);

/** Tests that were deleted, or renamed to something that is no test. */
function deletedTests(files: ChangedFile[]): string[] {
  const isGone = ({ status, path, oldPath }: ChangedFile): boolean =>
    status === 'deleted' ? TEST_FILE.test(path) : TEST_FILE.test(oldPath ?? '') && !TEST_FILE.test(path);
  return files.filter(isGone).map(({ path, oldPath }) => oldPath ?? path);
}

function alteredChecks(files: ChangedFile[], checks: string[], scripts: Scripts): string[] {
  if (checks.length === 0) return [];
  const names = scriptsRun(checks, scripts);
  const executed = new Set(
    [...checks, ...names.map((name) => String(scripts.before[name] ?? ''))].flatMap(filesExecutedBy),
  );
  const changedScripts = names.filter((name) => scripts.before[name] !== scripts.after[name]);
  const changedFiles = files.filter(
    ({ path, status }) => RUNNER_CONFIG.test(path) || (status !== 'added' && executed.has(path)),
  );
  return [
    ...changedScripts.map((name) => `the "${name}" script in package.json`),
    ...changedFiles.map(({ path }) => path),
  ];
}

function droppedItems(task: Task, approvedItems: ItemSummary[]): string[] {
  const remaining = [...itemsOf(task).map(({ title }) => title), ...task.plan.tickedTitles];
  return approvedItems
    .filter((item) => !isComplete(item) && !remaining.some((title) => isSameItem(item.title, title)))
    .map(({ title }) => `"${title}"`);
}

/** Ways in which passing checks may mean less than they seem to. */
export function warningsFor(
  task: Task,
  approvedItems: ItemSummary[],
  files: ChangedFile[],
  checks: string[],
  scripts: Scripts,
): string[] {
  const found = {
    'Tests were deleted': deletedTests(files),
    'What the checks run was changed': alteredChecks(files, checks, scripts),
    'Items were dropped from the approved plan unticked': droppedItems(task, approvedItems),
  };
  return Object.entries(found).flatMap(([what, names]) => (names.length > 0 ? [`${what}: ${someOf(names)}`] : []));
}
