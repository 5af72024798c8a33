import type { Workflow } from '../types';

/** Plan, a person approves, build until verified: the standard phases as they are. */
export default { firstPhase: 'plan' } satisfies Workflow;
