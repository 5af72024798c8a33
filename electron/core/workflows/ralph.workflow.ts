import type { Workflow } from '../types';

/** Plan, a person approves, build until verified: the standard stages as they are. */
export default { firstStage: 'plan', acceptsOwnLoop: true } satisfies Workflow;
