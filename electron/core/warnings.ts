import { isComplete, type Item } from '@shared/item';
import type { Task } from '@shared/task';
import { someOf } from '@shared/text';
import type { ChangedFile } from '@shared/views';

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

/** Ways in which passing checks may mean less than they seem to. */
export function warningsFor(
  task: Task,
  approvedItems: Item[],
  files: ChangedFile[],
  checks: string[],
  scripts: Scripts,
): string[] {
  const deleted = files
    .filter(({ status, path, oldPath }) =>
      status === 'deleted' ? TEST_FILE.test(path) : TEST_FILE.test(oldPath ?? '') && !TEST_FILE.test(path),
    )
    .map(({ path, oldPath }) => oldPath ?? path);

  const run = scriptsRun(checks, scripts);
  const named = new Set(
    [...checks, ...run.map((name) => String(scripts.before[name] ?? ''))].flatMap((command) => {
      // Only what is executed: a file that a check merely looks at is the work itself.
      const executed = command.matchAll(/(?:^|[;&|]\s*|\b(?:sh|bash|node|python3?|ruby|tsx)\s+)(?:\.\/)?([\w./-]+)/g);
      return [...executed, ...command.matchAll(/\b(?:sh|bash|node|python3?|ruby|tsx)\s+(?:\.\/)?([\w./-]+)/g)].map(
        (match) => match[1],
      );
    }),
  );
  const altered = [
    ...run
      .filter((name) => scripts.before[name] !== scripts.after[name])
      .map((name) => `the "${name}" script in package.json`),
    ...files
      .filter(
        ({ path, status }) =>
          checks.length > 0 && (RUNNER_CONFIG.test(path) || (status !== 'added' && named.has(path))),
      )
      .map(({ path }) => path),
  ];

  const remaining = [...task.items.map(({ title }) => title), ...task.tickedTitles];
  const dropped = approvedItems
    .filter((item) => !isComplete(item) && !remaining.some((title) => isSameItem(item.title, title)))
    .map(({ title }) => `"${title}"`);

  const found = {
    'Tests were deleted': deleted,
    'What the checks run was changed': altered,
    'Items were dropped from the approved plan unticked': dropped,
  };
  return Object.entries(found).flatMap(([what, names]) => (names.length > 0 ? [`${what}: ${someOf(names)}`] : []));
}
