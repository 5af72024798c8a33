import type { Flow } from '@shared/model/flow';
import type { Brief, Task } from '@shared/model/task';
import { runsFile, type WorkflowName } from '@shared/words';
import { refuse } from './task';

/** The workflows that need no imported file. */
export type WrittenWorkflow = Exclude<Flow, { source: unknown }>['name'];

export function newFlow(name: WrittenWorkflow): Flow {
  if (name !== 'pipeline') return { name, usesLoopScript: false };
  return { name, items: [], splitItems: [], badAnswers: 0, run: null };
}

export function requireWritten(name: WorkflowName): WrittenWorkflow {
  if (runsFile(name)) refuse(`The ${name} workflow runs a file. Import one instead.`);
  return name as WrittenWorkflow;
}

interface NewTask extends Pick<Task, 'id' | 'projectId' | 'createdAt'> {
  brief: Pick<Brief, 'title'> & Partial<Brief>;
  flow?: Flow;
  order?: number;
}

export const newTask = ({ brief, ...fields }: NewTask): Task => ({
  order: fields.createdAt,
  changedAt: fields.createdAt,
  deletedAt: null,
  brief: { spec: '', estimate: null, priority: null, after: [], parentId: null, issue: null, settings: {}, ...brief },
  phase: { name: 'idle', resumeAt: null },
  stop: null,
  flow: newFlow('ralph'),
  plan: { findings: null, latest: null, feedback: null, approval: null, working: null, tickedTitles: [], mostItems: 0 },
  loop: {
    mode: 'off',
    isPausing: false,
    iteration: 0,
    runCounts: {},
    noProgress: 0,
    failures: 0,
    backoffs: 0,
    seenTrees: [],
    refusals: [],
  },
  inbox: { notes: [], feedback: null },
  jobs: [],
  queue: { since: 0, hold: null, lastJobId: 0 },
  workspace: null,
  spending: { used: { tokens: 0, costUsd: null }, iterations: 0, iterationGrant: null, budgetGrants: [] },
  proofs: [],
  delivery: { pullRequest: null, message: null, problem: null },
  leftStates: [],
  notices: [],
  ...fields,
});
