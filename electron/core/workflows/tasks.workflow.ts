import { isComplete, newItem, type Item } from '@shared/item';
import type { Settings } from '@shared/settings';
import type { Task } from '@shared/task';
import { clip, clipStart, count, oneLine } from '@shared/text';
import type { Step } from '@shared/words';
import { runFeedback } from '../stages/build';
import { describeGaps, gapsInChecks } from '../stages/check';
import { isInFlight, isOpen, itemStage, type ItemRules } from '../stages/items';
import { halt, itemOf, withItem } from '../state';
import type { AgentResult, Workflow } from '../types';

const MAX_BATCH = 5;
const MAX_FIXES = 3;
const MAX_FIX_DEPTH = 3;

const firstStep = (item: Item): Step => (item.kind === 'verify' ? 'verify' : 'build');

function isReady(item: Item, items: Item[]): boolean {
  const waitsFor = (other: Item): boolean => other.fixOf === item.id || item.dependsOn.includes(other.id);
  return isOpen(item) && items.every((other) => isComplete(other) || other === item || !waitsFor(other));
}

/** The first open item, together with its neighbours if they are all marked `[P]`. */
function nextBatch({ items }: Task): Item[] {
  const start = items.findIndex((item) => isReady(item, items));
  const first = items[start];
  if (!first) return [];
  if (first.step !== null && !first.isolated) return [first];
  const end = items.findIndex((item, index) => index >= start && !item.parallel);
  const neighbours = items.slice(start, end < 0 ? undefined : Math.max(end, start + 1));
  return neighbours.filter((item) => isReady(item, items)).slice(0, MAX_BATCH);
}

function fixDepth(task: Task, item: Item): number {
  let depth = 0;
  for (let up = itemOf(task, item.fixOf); up && depth < MAX_FIX_DEPTH; up = itemOf(task, up.fixOf)) depth++;
  return depth;
}

function withFixItem(task: Task, item: Item, error: string): Task {
  let number = item.fixes + 1;
  while (itemOf(task, `${item.id}.${number}`)) number++;
  const id = `${item.id}.${number}`;
  const title = `Fix: ${clip(oneLine(error.replace(/[`*_<>]/g, '')), 50)}`;
  const inherited = item.body.split('\n').filter((line) => /^\s+[-*+]\s+\**(?:Files|Verify)\b.*:\**\s*\S/i.test(line));
  const body = [`- [ ] ${id} [FIX ${item.id}] ${title}`, ...inherited].join('\n');
  const fix = newItem({ id, title, body, fixOf: item.id, verify: item.verify, feedback: error });
  const last = task.items.findLastIndex(
    (other) => other.id === item.id || (other.fixOf && other.id.startsWith(`${item.id}.`)),
  );
  const inserted = { ...task, items: task.items.toSpliced(last + 1, 0, fix) };
  // A fix has to see the failure, so an item from a parallel batch starts over on the task's own branch.
  const waiting: Partial<Item> = item.isolated ? { step: 'set-aside' } : { step: null, status: 'pending' };
  return withItem(inserted, item.id, { ...waiting, fixes: item.fixes + 1 });
}

function failed(before: Task, item: Item, error: string, settings: Settings): Task {
  const attempts = item.attempts + 1;
  const task = withItem(before, item.id, { attempts, feedback: error, step: 'build' });
  const what = `Item ${item.id} (${clip(item.title, 60)})`;
  const why = clip(oneLine(error.replace(/^`{3,}$/gm, '')), 300);
  if (attempts >= settings.maxTaskIterations) {
    return halt(task, 'max-iterations', `${what} is not done after ${count(attempts, 'attempt')}. ${why}`);
  }
  if (!settings.recoveryMode || !task.source) return task;
  if (item.fixes < MAX_FIXES && fixDepth(task, item) < MAX_FIX_DEPTH) return withFixItem(task, item, error);
  const blocked = withItem(task, item.id, { status: 'blocked' });
  return halt(blocked, 'blocked', `${what} still fails, and may have no more fix items. ${why}`);
}

function errorOf(result: AgentResult, step: Step | null): string | null {
  const trouble = runFeedback(result);
  if (trouble) return trouble;
  const said = clipStart(result.body, 4000);
  if (step === 'verify') return result.verdict === 'APPROVED' ? null : said || 'QA gave no verdict.';
  return result.claimed ? null : `${said}\n\nThe run ended without claiming that the item is done.`.trim();
}

/** One fresh agent per item, in order, until it claims the item and the item's Verify command agrees. */
export const taskListRules: ItemRules = {
  pick(task) {
    if (task.items.some(isInFlight)) return [];
    const batch = nextBatch(task);
    return batch.map((item) => ({
      id: item.id,
      step: item.step ?? firstStep(item),
      // An item that is under way stays in the worktree that holds its work.
      isolated: item.step === null ? batch.length > 1 : item.isolated,
    }));
  },
  absorb(task, item, result, { settings }) {
    if (result.kind === 'check') {
      const gaps = describeGaps(gapsInChecks(result));
      return gaps ? failed(task, item, gaps, settings) : withItem(task, item.id, { step: 'land' });
    }
    if (result.kind !== 'agent') return task;
    const error = errorOf(result, item.step);
    if (error) return failed(task, item, error, settings);
    return withItem(task, item.id, {
      step: item.step === firstStep(item) ? 'check' : firstStep(item),
      summary: result.body,
    });
  },
  stuck: (task) => halt(task, 'blocked', 'No open item can run. Resume tries the blocked ones again.'),
};

export default {
  firstStage: 'build',
  stages: { build: itemStage(taskListRules) },
  iterationLimit: ({ items }, settings) =>
    Math.min(items.length * settings.maxTaskIterations, settings.maxGlobalIterations),
} satisfies Workflow;
