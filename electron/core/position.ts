import { isComplete, type Item } from '@shared/item';
import type { Settings } from '@shared/settings';
import { ownsItems, type Task } from '@shared/task';
import { count } from '@shared/text';
import type { Phase, Position } from '@shared/views';
import type { ReviewMode, Worker } from '@shared/words';

const MAX_SPLIT_DEPTH = 3;

/** A card of a group that has not been split: the root itself (with no id) while it is alone. */
export type Leaf = Pick<Item, 'title' | 'estimate' | 'approach' | 'partOf'> & { id: string | null };

const leavesOf = (task: Task): Leaf[] =>
  ownsItems(task)
    ? task.items
    : [{ id: null, title: task.title, estimate: task.estimate, approach: task.findings, partOf: null }];

function depthOf(task: Task, leaf: Leaf): number {
  if (leaf.id === null) return 0;
  const parent = task.splitItems.find(({ id }) => id === leaf.partOf);
  return 1 + (parent ? depthOf(task, parent) : 0);
}

export const toSplit = (task: Task, settings: Settings): Leaf[] =>
  leavesOf(task).filter(
    (leaf) =>
      settings.splitMode === 'auto' &&
      ['M', 'L', 'XL'].includes(leaf.estimate ?? '') &&
      depthOf(task, leaf) < MAX_SPLIT_DEPTH,
  );

export const toResearch = (task: Task): Leaf[] => leavesOf(task).filter(({ approach }) => approach === null);

export function reviewModeOf(task: Task, settings: Settings): ReviewMode {
  // Imported text is untrusted, so an agent may advise on its plan but not approve it.
  if (settings.reviewMode === 'auto' && task.issue && !settings.autoApproveImports) return 'interactive';
  const only = task.pipeline?.only;
  const askedForReview = only?.length === 1 && only[0] === 'plan-review';
  return settings.reviewMode === 'skip' && askedForReview ? 'interactive' : settings.reviewMode;
}

/** Why the Integrator will not merge by itself; null if it will. */
export function mergeObstacle(task: Task, settings: Settings): string | null {
  if (!settings.autoMerge) return 'Built. Auto-merge is off, so it waits in Review.';
  if (!task.verified) return 'Built, but unverified, so a person has to merge it.';
  if (task.evidence?.warnings.length) return 'Built, but with warnings, so a person has to merge it.';
  return task.problem;
}

const at = (phase: Phase, worker: Worker | null, reason: string, blocking: { title: string }[] = []): Position => ({
  phase,
  worker,
  reason,
  blocking: blocking.map(({ title }) => title),
});

function beforePlanning(task: Task, settings: Settings): Position {
  if (!task.estimate) return at('TRIAGE', 'analyst', 'The card has no estimate.', [task]);
  const large = toSplit(task, settings);
  if (large.length > 0)
    return at('SPLIT', 'analyst', `${count(large.length, 'card')} of size M or more to split.`, large);
  const unknown = toResearch(task);
  if (unknown.length > 0) return at('RESEARCH', 'analyst', `${count(unknown.length, 'card')} to research.`, unknown);
  return at('PLAN', 'builder', 'Every card is researched, and the group needs a plan.');
}

function byStage(task: Task, settings: Settings): Position {
  if (task.column === 'done') return at('TERMINAL', null, task.landing ? 'Merged.' : 'Marked as done.');
  switch (task.stage) {
    case 'idle':
    case 'analyse':
    case 'research':
      return beforePlanning(task, settings);
    case 'plan':
      return at('PLAN', 'builder', task.plan ? 'The plan is to be made again.' : 'The group needs a plan.');
    case 'gate': {
      const mode = reviewModeOf(task, settings);
      return mode === 'skip' || task.critique?.planVersion === task.plan?.version
        ? at('HUMAN_GATE', 'validator', 'The plan waits for a person to approve it.', [task])
        : at('REVIEW', mode === 'auto' ? 'builder' : 'validator', 'The plan waits for an agent to review it.');
    }
    case 'build':
    case 'check':
    case 'review': {
      const open = task.items.filter((item) => !isComplete(item));
      return at('IMPLEMENT', 'builder', `${count(open.length, 'item')} left to build.`, open);
    }
    case 'finished':
      return at(
        'COMPLETE',
        'integrator',
        mergeObstacle(task, settings) ?? 'Built and verified, and next to be merged.',
      );
  }
}

/** Where a group stands, from its stored state alone. */
export function position(task: Task, settings: Settings): Position {
  const found = byStage(task, settings);
  const obstacle =
    task.stop?.message ?? (task.hold?.kind === 'dependency' && 'It waits for another card to be merged.');
  return obstacle ? { ...found, reason: `${found.reason} ${obstacle}` } : found;
}
