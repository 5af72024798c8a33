import type { Workflow } from './types';

/** Plan, a person approves, build until verified: the standard stages as they are. */
export const ralph: Workflow = { firstStage: 'plan', acceptsOwnLoop: true };

/** The same without the plan. */
export const quick: Workflow = { firstStage: 'build', acceptsOwnLoop: true };
