import type { Worker } from './words';

export type PipelinePhase =
  'TRIAGE' | 'SPLIT' | 'RESEARCH' | 'PLAN' | 'REVIEW' | 'HUMAN_GATE' | 'IMPLEMENT' | 'COMPLETE' | 'TERMINAL';

/** Where a pipeline card stands, and why. */
export interface Position {
  phase: PipelinePhase;
  worker: Worker | null;
  reason: string;
  /** The cards that hold the group back. */
  blocking: string[];
}
