import { itemPhase } from '../phases/items';
import { taskListRules } from '../phases/task-list';
import { ownItems, update } from '../task';
import type { Workflow } from '../types';

/** An imported task list, one agent an item. */
export default {
  firstPhase: 'build',
  phases: { build: itemPhase(taskListRules) },
  iterationLimit: (task, { maxTaskIterations, maxGlobalIterations }) => ({
    allowance: Math.min(ownItems(task).length * maxTaskIterations, maxGlobalIterations),
    setting: maxGlobalIterations,
  }),
  settingsChosen(task, keys) {
    const isLimitSet = keys.includes('maxTaskIterations') || keys.includes('maxGlobalIterations');
    return isLimitSet ? update(task, { spending: { iterationGrant: null } }) : task;
  },
} satisfies Workflow;
