import type { Workflow } from '../types';

/** Build until verified, with no plan. */
export default { firstPhase: 'build' } satisfies Workflow;
