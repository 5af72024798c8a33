import { isComplete } from '@shared/item';
import type { ChecksProof } from '@shared/model/proof';
import type { Task } from '@shared/model/task';
import { SHARED_FILE } from '@shared/sharing';
import { listed } from '@shared/text';
import { isSameItem } from '../formats/pairing';
import { readPlan } from '../formats/plan';
import { losesAssertion, silencedIn, withoutMoved } from '../formats/test-lines';
import { changesToConfig, inWords, type Change } from './change';
import { noticeOf } from './notices';
import { stepsBeyondItems } from './plan-parts';
import { itemsOf, ownsItems } from './task';

function droppedItems(task: Task): string[] {
  const { latest, approval, tickedTitles } = task.plan;
  if (!latest || !approval?.version || ownsItems(task)) return [];
  const remaining = [...itemsOf(task).map(({ title }) => title), ...tickedTitles];
  return readPlan(latest.markdown)
    .items.filter((item) => !isComplete(item) && !remaining.some((title) => isSameItem(item.title, title)))
    .map(({ title }) => `"${title}"`);
}

/** What the diff and the plan show by themselves. */
export function suspicionsOf(task: Task, change: Change): Required<Pick<ChecksProof, 'warnings' | 'doubts'>> {
  const deleted = change.files.filter(({ role, isGone }) => role === 'test' && isGone).map(({ path }) => path);
  const lines = withoutMoved(change.lines);
  const silenced = silencedIn(lines.filter(({ path }) => !deleted.includes(path)));
  const inline = lines.filter((file) => change.inlineTests.includes(file.path) && losesAssertion(file));
  const warnings = listed({
    'Tests were deleted': deleted,
    'Test cases were deleted': silenced.deletedCases.map((name) => `"${name}"`),
    'The work may skip tests in': silenced.maybeSkipped,
    'Tests inside source files were changed': inline.map(({ path }) => path),
    'What the checks run was changed': [
      ...new Set([...changesToConfig(change), ...change.alsoRun, ...inWords(change.behindVerify)]),
    ],
    "The project's shared settings were changed, in": change.files.flatMap(({ path }) =>
      path === SHARED_FILE ? path : [],
    ),
    'Items were dropped from the approved plan unticked': droppedItems(task),
    'Steps were added to the plan after its approval, and have no card': stepsBeyondItems(task).added.map(
      ({ title }) => `"${title}"`,
    ),
  });
  return {
    warnings: [
      ...warnings,
      ...[noticeOf(task, 'base-written'), noticeOf(task, 'source-unread')].flatMap((notice) => notice?.message ?? []),
    ],
    doubts: listed({
      'The work skips tests in': silenced.skipped,
      'The work focuses a test, so that others do not run, in': silenced.focused,
    }),
  };
}
