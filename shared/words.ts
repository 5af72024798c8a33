export const COLUMNS = ['backlog', 'research', 'planning', 'plan-review', 'building', 'review', 'done'] as const;
export type Column = (typeof COLUMNS)[number];

export const COLUMN_LABELS: Record<Column, string> = {
  backlog: 'Backlog',
  research: 'Research',
  planning: 'Planning',
  'plan-review': 'Plan Review',
  building: 'Building',
  review: 'Review',
  done: 'Done',
};

export type RalphStatus = 'none' | 'planning' | 'awaitingapproval' | 'building' | 'completed' | 'failed';
export type Activity = 'idle' | 'queued' | 'running' | 'paused' | 'waiting';

export const WORKFLOW_LABELS = {
  ralph: 'Plan, then build',
  quick: 'Quick',
  tasks: 'Task list',
  prd: 'PRD',
  pipeline: 'Pipeline',
};
export type WorkflowName = keyof typeof WORKFLOW_LABELS;
export const WORKFLOWS = Object.keys(WORKFLOW_LABELS) as [WorkflowName, ...WorkflowName[]];

/** The workflows whose cards come from an imported file, rather than from a spec. */
export const runsFile = (workflow: WorkflowName | undefined): boolean => workflow === 'tasks' || workflow === 'prd';

export const AGENT_STEPS = [
  'triage',
  'split',
  'research',
  'plan',
  'plan-review',
  'build',
  'architect',
  'implement',
  'review',
  'verify',
] as const;
export type AgentStep = (typeof AGENT_STEPS)[number];

/** Steps that the app carries out itself. */
export type AppStep = 'check' | 'land' | 'set-aside' | 'publish' | 'merge' | 'pull-request' | 'update' | 'rewind';
export type Step = AgentStep | AppStep;

export const isAgentStep = (step: string): step is AgentStep => (AGENT_STEPS as readonly string[]).includes(step);

/** The steps that count as iterations of the loop, and can be rewound to. */
export const isIteration = (step: string): boolean => step === 'build' || step === 'implement';

/** The agents that a user can choose. `demo` belongs to the sample project alone. */
export const AGENTS = ['claude', 'codex', 'gemini', 'opencode', 'custom'] as const;
export type AgentName = (typeof AGENTS)[number] | 'demo';

export const ESTIMATES = ['XS', 'S', 'M', 'L', 'XL'] as const;
export type Estimate = (typeof ESTIMATES)[number];

export const PRIORITIES = ['P0', 'P1', 'P2', 'P3'] as const;
export type Priority = (typeof PRIORITIES)[number];

export const SIGNOFFS = ['architecture', 'implementation', 'full'] as const;
export type Signoff = (typeof SIGNOFFS)[number];

export const REVIEW_MODES = ['skip', 'auto', 'interactive'] as const;
export type ReviewMode = (typeof REVIEW_MODES)[number];

export type MergeStrategy = 'squash' | 'merge';
export type Worker = 'analyst' | 'builder' | 'validator' | 'integrator';

export const PLAN_FILE = 'IMPLEMENTATION_PLAN.md';
export const CONTROL_FOLDER = '.ralph-vibe-kanban';
