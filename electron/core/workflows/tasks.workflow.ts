import { itemPhase } from '../phases/items';
import { taskListRules } from '../phases/task-list';
import { ownItems } from '../task';
import type { Workflow } from '../types';

/** An imported task list, one agent an item. */
export default {
  firstPhase: 'build',
  phases: { build: itemPhase(taskListRules) },
  iterationLimit: (task, { maxTaskIterations, maxGlobalIterations }) => ({
    allowance: Math.min(ownItems(task).length * maxTaskIterations, maxGlobalIterations),
    setting: maxGlobalIterations,
  }),
} satisfies Workflow;
