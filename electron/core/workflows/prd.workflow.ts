import { isDocument, isSettled } from '@shared/item';
import type { Item } from '@shared/model/item';
import type { StopCause } from '@shared/model/phase';
import type { Task } from '@shared/model/task';
import type { WorkflowStep } from '@shared/steps';
import { clip, someOf } from '@shared/text';
import { SIGNOFFS, type Signoff } from '@shared/words';
import { withOperation } from '../jobs';
import { describeGaps, gapsInChecks } from '../phases/gaps';
import { forItem, isInFlight, isOpen, itemPhase, type ItemRules } from '../phases/items';
import { settingsOf } from '../settings';
import { ownItems, signedOffOf, withItem, withSignedOff } from '../task';
import { stopWith } from '../transitions';
import type { Context, Workflow } from '../types';

const MAX_REVIEW_CYCLES = 3;

/** The steps that each signoff holds back. */
const HELD_BACK: Record<Signoff, WorkflowStep[]> = {
  architecture: ['implement', 'check', 'review', 'merge-item', 'set-aside'],
  implementation: ['review'],
  full: [],
};

/** The signoff that is set, unless a person has given it already. */
function pendingSignoff(task: Task, context: Context): Signoff {
  const { signoff } = settingsOf(task, context);
  const given = signedOffOf(task);
  return given && SIGNOFFS.indexOf(given) >= SIGNOFFS.indexOf(signoff) ? 'full' : signoff;
}

const maker = (item: Item): WorkflowStep => (isDocument(item) || item.approach === null ? 'architect' : 'implement');
const nextStep = (item: Item): WorkflowStep => item.step ?? maker(item);

/** The item has come as far as the signoff lets it. */
const isParked = (item: Item, signoff: Signoff): boolean => isOpen(item) && HELD_BACK[signoff].includes(nextStep(item));

function readyItems(items: Item[], signoff: Signoff): Item[] {
  const satisfied = new Set(items.filter((item) => isSettled(item) || isParked(item, signoff)).map(({ id }) => id));
  return items
    .filter((item) => isOpen(item) && !isInFlight(item) && !isParked(item, signoff))
    .filter(({ dependsOn }) => dependsOn.every((id) => satisfied.has(id)))
    .sort((a, b) => a.priority - b.priority);
}

function goOn(task: Task, item: Item, change: Partial<Item>, context: Context): Task {
  const parks = !item.isolated && isParked({ ...item, ...change }, pendingSignoff(task, context));
  return withItem(task, item.id, parks ? { ...change, status: 'pending' } : change);
}

/** Sends findings back to the item's maker, or sets the item aside once it has had all its cycles. */
function sendBack(task: Task, item: Item, feedback: string, sentBackBy: Item['sentBackBy']): Task {
  const attempts = item.attempts + 1;
  const step = attempts < MAX_REVIEW_CYCLES ? maker(item) : 'set-aside';
  return withItem(task, item.id, { attempts, feedback, step, sentBackBy });
}

const pushed = (task: Task): Task => withOperation(task, { step: 'push' });

const WHY_BLOCKED = { check: 'The checks failed', review: 'No review passed', other: 'Blocked' };

function whyStuck(task: Task, signoff: Signoff): StopCause {
  const items = ownItems(task);
  if (items.some((item) => isParked(item, signoff)))
    return {
      reason: 'signoff',
      signoff,
      message: `The ${signoff} is ready for your signoff. Resume carries on from it.`,
    };
  const named = (chosen: Item[]): string =>
    someOf(
      chosen.map(({ id, title }) => `${id} (${clip(title, 40)})`),
      3,
    );
  const blocked = Object.entries(WHY_BLOCKED).flatMap(([by, why]) => {
    const names = named(items.filter(({ status, sentBackBy = 'other' }) => status === 'blocked' && sentBackBy === by));
    return names ? `${why}: ${names}.` : [];
  });
  const waiting = named(items.filter(({ status }) => status === 'needs_human_review'));
  if (!waiting)
    return { reason: 'blocked', message: [...blocked, 'Read the findings, then redo, skip or retry.'].join(' ') };
  return { reason: 'signoff', message: [`Read, then accept or redo: ${waiting}.`, ...blocked].join(' ') };
}

const rules: ItemRules = {
  pick(task, context) {
    const signoff = pendingSignoff(task, context);
    const ready = readyItems(ownItems(task), signoff);
    const inFlight = ownItems(task).filter(isInFlight);
    // Work that was parked at a signoff is on the task's branch already, and goes on there.
    const canIsolate = (item: Item): boolean =>
      item.isolated || (item.parallel && signoff === 'full' && item.commits.length === 0);
    const [best] = ready;
    if (!best || inFlight.some(({ isolated }) => !isolated)) return [];
    if (inFlight.length === 0 && !canIsolate(best)) return [{ id: best.id, step: nextStep(best), isolated: false }];
    return ready
      .filter(canIsolate)
      .slice(0, Math.max(0, settingsOf(task, context).concurrency - inFlight.length))
      .map((item) => ({ id: item.id, step: nextStep(item), isolated: true }));
  },

  // After a run that failed, the item keeps its step, which is then run again.
  ended: {
    architect: forItem((task, item, { failure, body }, context) =>
      failure ? task : goOn(task, item, { approach: body, step: isDocument(item) ? 'review' : 'implement' }, context),
    ),
    implement: forItem((task, item, { failure, body }) =>
      failure ? task : withItem(task, item.id, { summary: body, step: 'check' }),
    ),
    check: forItem((task, item, result, context) => {
      const gaps = describeGaps(gapsInChecks(result));
      return gaps ? sendBack(task, item, gaps, 'check') : goOn(task, item, { step: 'review' }, context);
    }),
    review: forItem((task, item, { failure, verdict, body }) => {
      if (failure) return task;
      if (verdict === 'APPROVED') return withItem(task, item.id, { step: 'merge-item' });
      if (verdict === 'NEEDS_HUMAN_REVIEW' && isDocument(item))
        return withItem(task, item.id, { step: 'merge-item', needsHuman: true });
      return sendBack(task, item, verdict ? body : `The reviewer gave no verdict.\n\n${body}`, 'review');
    }),
  },

  stuck: (task, context) => pushed(stopWith(task, whyStuck(task, pendingSignoff(task, context)))),
};

/** For each item an architect, an implementer and a reviewer. It pushes at the end and never merges. */
export default {
  firstPhase: 'build',
  budgetPerItem: true,
  checksEachItem: true,
  keepsNotes: true,
  redoStep: 'architect',
  makerOf: maker,
  phases: { build: itemPhase(rules) },
  resultTaken: (_, task) => (task.phase.name === 'finished' ? pushed(task) : task),
  // A signoff that is set is wanted, even if a person has given it before.
  settingsChosen: (task, keys) => (keys.includes('signoff') ? withSignedOff(task, null) : task),
} satisfies Workflow;
