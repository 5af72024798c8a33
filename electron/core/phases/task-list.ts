import { hasUsedAttempts, isSettled, newItem } from '@shared/item';
import type { Item } from '@shared/model/item';
import type { Task } from '@shared/model/task';
import type { WorkflowStep } from '@shared/steps';
import { clip, clipStart, count, oneLine } from '@shared/text';
import type { AgentResult } from '../results';
import { settingsOf } from '../settings';
import { itemOf, ownItems, sourceOf, withItem, withItems } from '../task';
import { halt } from '../transitions';
import type { Context } from '../types';
import { runFeedback } from './build';
import { describeGaps, gapsInChecks } from './gaps';
import { forItem, isInFlight, isOpen, type ItemRules } from './items';

const MAX_BATCH = 5;
const MAX_FIXES = 3;
const MAX_FIX_DEPTH = 3;

const firstStep = (item: Item): WorkflowStep => (item.kind === 'verify' ? 'verify' : 'build');

function isReady(item: Item, items: Item[]): boolean {
  const waitsFor = (other: Item): boolean => other.fixOf === item.id || item.dependsOn.includes(other.id);
  return isOpen(item) && items.every((other) => isSettled(other) || other === item || !waitsFor(other));
}

/** The first open item, together with its neighbours if they are all marked `[P]`. */
function nextBatch(items: Item[]): Item[] {
  const start = items.findIndex((item) => isReady(item, items));
  const first = items[start];
  if (!first) return [];
  if (!first.parallel || (first.step !== null && !first.isolated)) return [first];
  const end = items.findIndex((item, index) => index > start && !item.parallel);
  const neighbours = items.slice(start, end < 0 ? undefined : end);
  return neighbours.filter((item) => isReady(item, items)).slice(0, MAX_BATCH);
}

function fixDepth(task: Task, item: Item): number {
  let depth = 0;
  for (let up = itemOf(task, item.fixOf); up && depth < MAX_FIX_DEPTH; up = itemOf(task, up.fixOf)) depth++;
  return depth;
}

const INHERITED_FIELD = /^\s+[-*+]\s+\**(?:Files|Verify)\b.*:\**\s*\S/i;

function fixItemFor(task: Task, item: Item, error: string): Item {
  let number = item.fixes + 1;
  while (itemOf(task, `${item.id}.${number}`)) number++;
  const id = `${item.id}.${number}`;
  const title = `Fix: ${clip(oneLine(error.replace(/[`*_<>\\[\]&~]/g, '')), 50)}`;
  const inherited = item.body.split('\n').filter((line) => INHERITED_FIELD.test(line));
  const body = [`- [ ] ${id} [FIX ${item.id}] ${title}`, ...inherited].join('\n');
  return newItem({ id, title, body, fixOf: item.id, verify: item.verify, feedback: error });
}

function withFixItem(task: Task, item: Item, error: string): Task {
  const items = ownItems(task);
  const isItOrItsFix = ({ id, fixOf }: Item): boolean => id === item.id || (!!fixOf && id.startsWith(`${item.id}.`));
  const inserted = items.toSpliced(items.findLastIndex(isItOrItsFix) + 1, 0, fixItemFor(task, item, error));
  // A fix has to see the failure, so an item from a parallel batch starts over on the task's own branch.
  const waiting: Partial<Item> = item.isolated ? { step: 'set-aside' } : { step: null, status: 'pending' };
  return withItem(withItems(task, inserted), item.id, { ...waiting, fixes: item.fixes + 1 });
}

function failed(before: Task, item: Item, error: string, context: Context, sentBackBy?: 'check'): Task {
  const settings = settingsOf(before, context);
  const attempts = item.attempts + 1;
  const task = withItem(before, item.id, { attempts, feedback: error, step: 'build', sentBackBy });
  const what = `Item ${item.id} (${clip(item.title, 60)})`;
  const why = clip(oneLine(error.replace(/^`{3,}$/gm, '')), 300);
  if (hasUsedAttempts({ attempts }, settings))
    return halt(task, 'max-iterations', `${what} is not done after ${count(attempts, 'attempt')}. ${why}`);
  if (!settings.recoveryMode || !sourceOf(task)) return task;
  if (item.fixes < MAX_FIXES && fixDepth(task, item) < MAX_FIX_DEPTH) return withFixItem(task, item, error);
  const blocked = withItem(task, item.id, { status: 'blocked' });
  return halt(blocked, 'blocked', `${what} still fails, and may have no more fix items. ${why}`);
}

const endOf = ({ body }: AgentResult): string => clipStart(body, 4000);

/** One fresh agent per item, in order, until it claims the item and the item's Verify command agrees. */
export const taskListRules: ItemRules = {
  pick(task) {
    if (ownItems(task).some(isInFlight)) return [];
    const batch = nextBatch(ownItems(task));
    return batch.map((item) => ({
      id: item.id,
      step: item.step ?? firstStep(item),
      // An item that is under way stays in the worktree that holds its work.
      isolated: item.step === null ? batch.length > 1 : item.isolated,
    }));
  },

  ended: {
    build: forItem((task, item, result, context) => {
      const unclaimed = `The run ended without claiming that the item is done.\n\n${endOf(result)}`.trim();
      const error = runFeedback(result) ?? (result.claimed ? null : unclaimed);
      if (error) return failed(task, item, error, context);
      // What QA found has been repaired, so QA looks again.
      return withItem(task, item.id, { step: item.kind === 'verify' ? 'verify' : 'check', summary: result.body });
    }),
    verify: forItem((task, item, result, context) => {
      const error =
        runFeedback(result) ?? (result.verdict === 'APPROVED' ? null : endOf(result) || 'QA gave no verdict.');
      return error
        ? failed(task, item, error, context)
        : withItem(task, item.id, { step: 'check', summary: result.body });
    }),
    check: forItem((task, item, result, context) => {
      const gaps = describeGaps(gapsInChecks(result));
      return gaps ? failed(task, item, gaps, context, 'check') : withItem(task, item.id, { step: 'merge-item' });
    }),
  },

  stuck: (task) => halt(task, 'blocked', 'No open item can run. Retry tries the blocked ones again.'),
};
