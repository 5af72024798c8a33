import { isComplete, isDocument, type Item } from '@shared/item';
import type { Settings } from '@shared/settings';
import type { Task } from '@shared/task';
import { clip, someOf } from '@shared/text';
import type { Signoff, Step } from '@shared/words';
import { check, describeGaps, gapsInChecks } from '../stages/check';
import { isInFlight, isOpen, itemStage, type ItemRules } from '../stages/items';
import { halt, withItem } from '../state';
import type { StageRule, Workflow } from '../types';

const MAX_REVIEW_CYCLES = 3;

const maker = (item: Item): Step => (isDocument(item) ? 'architect' : 'implement');
const nextStep = (item: Item): Step => item.step ?? (item.approach === null ? 'architect' : maker(item));

/** The item has come as far as the signoff lets it. */
const isParked = (item: Item, signoff: Signoff): boolean =>
  signoff === 'architecture' ? nextStep(item) !== 'architect' : signoff === 'implementation' && item.step === 'review';

function readyItems({ items }: Task, signoff: Signoff): Item[] {
  const satisfied = new Set(
    items.filter((item) => isComplete(item) || (isOpen(item) && isParked(item, signoff))).map(({ id }) => id),
  );
  return items
    .filter((item) => isOpen(item) && !isInFlight(item) && !isParked(item, signoff))
    .filter(({ dependsOn }) => dependsOn.every((id) => satisfied.has(id)))
    .sort((a, b) => a.priority - b.priority);
}

function goOn(task: Task, item: Item, change: Partial<Item>, { signoff }: Settings): Task {
  const parks = !item.isolated && isParked({ ...item, ...change }, signoff);
  return withItem(task, item.id, parks ? { ...change, status: 'pending' } : change);
}

/** Sends findings back to the item's maker, until the circuit breaker trips. */
function sendBack(task: Task, item: Item, feedback: string): Task {
  const attempts = item.attempts + 1;
  return withItem(task, item.id, {
    attempts,
    feedback,
    step: attempts < MAX_REVIEW_CYCLES ? maker(item) : 'set-aside',
  });
}

const published = (task: Task): Task => ({ ...task, errand: { step: 'publish' } });

const rules: ItemRules = {
  pick(task, { settings }) {
    const ready = readyItems(task, settings.signoff);
    const inFlight = task.items.filter(isInFlight);
    // Work that was parked at a signoff is on the task's branch already, and goes on there.
    const canIsolate = (item: Item): boolean =>
      item.isolated || (item.parallel && settings.signoff === 'full' && item.commits.length === 0);
    const [best] = ready;
    if (!best || inFlight.some(({ isolated }) => !isolated)) return [];
    if (inFlight.length === 0 && !canIsolate(best)) return [{ id: best.id, step: nextStep(best), isolated: false }];
    return ready
      .filter(canIsolate)
      .slice(0, Math.max(0, settings.concurrency - inFlight.length))
      .map((item) => ({ id: item.id, step: nextStep(item), isolated: true }));
  },

  absorb(task, item, result, { settings }) {
    if (result.kind === 'check') {
      const gaps = describeGaps(gapsInChecks(result));
      return gaps ? sendBack(task, item, gaps) : goOn(task, item, { step: 'review' }, settings);
    }
    if (result.kind !== 'agent' || result.failure) return task;
    if (item.step === 'architect') {
      return goOn(task, item, { approach: result.body, step: isDocument(item) ? 'review' : 'implement' }, settings);
    }
    if (item.step === 'implement') return withItem(task, item.id, { summary: result.body, step: 'check' });
    if (result.verdict === 'APPROVED') return withItem(task, item.id, { step: 'land' });
    if (result.verdict === 'NEEDS_HUMAN_REVIEW' && isDocument(item)) {
      return withItem(task, item.id, { step: 'land', needsHuman: true });
    }
    return sendBack(task, item, result.verdict ? result.body : `The reviewer gave no verdict.\n\n${result.body}`);
  },

  stuck(before, { settings: { signoff } }) {
    const task = published(before);
    const ids = (test: (item: Item) => boolean): string =>
      someOf(
        task.items.filter(test).map(({ id, title }) => `${id} (${clip(title, 40)})`),
        3,
      );
    if (ids((item) => isOpen(item) && isParked(item, signoff))) {
      return halt(task, 'signoff', `The ${signoff} is ready for your signoff. Resume carries on from it.`);
    }
    const waiting = ids(({ status }) => status === 'needs_human_review');
    const blocked = ids(({ status }) => status === 'blocked');
    if (waiting)
      return halt(task, 'signoff', `Read, then accept or redo: ${waiting}.${blocked && ` Blocked: ${blocked}.`}`);
    return halt(task, 'blocked', `No review passed: ${blocked}. Redo with feedback, or retry.`);
  },
};

const checkThenPublish: StageRule = {
  ...check,
  absorb(task, job, result, context) {
    const next = check.absorb(task, job, result, context);
    return next.stage === 'finished' ? published(next) : next;
  },
};

/** For each item an architect, an implementer and a reviewer. It pushes at the end and never merges. */
export default {
  firstStage: 'build',
  budgetPerItem: true,
  checksEachItem: true,
  keepsNotes: true,
  stages: { build: itemStage(rules), check: checkThenPublish },
} satisfies Workflow;
