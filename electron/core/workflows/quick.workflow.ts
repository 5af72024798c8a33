import type { Workflow } from '../types';

/** Build until verified, with no plan. */
export default { firstStage: 'build', acceptsOwnLoop: true } satisfies Workflow;
