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

/** What a workflow builds from: a plan made from the spec, the spec alone, or an imported file. */
type Basis = 'plan' | 'spec' | 'file';

/** A line here registers `electron/workflows/NAME.workflow.ts`. */
export const WORKFLOW_KINDS = {
  ralph: { label: 'Plan, then build', basis: 'plan' },
  quick: { label: 'Quick', basis: 'spec' },
  tasks: { label: 'Task list', basis: 'file' },
  prd: { label: 'PRD', basis: 'file' },
  pipeline: { label: 'Pipeline', basis: 'plan' },
} satisfies Record<string, { label: string; basis: Basis }>;
export type WorkflowName = keyof typeof WORKFLOW_KINDS;
export const WORKFLOWS = Object.keys(WORKFLOW_KINDS) as [WorkflowName, ...WorkflowName[]];

export const runsFile = (workflow: WorkflowName | undefined): boolean =>
  workflow !== undefined && WORKFLOW_KINDS[workflow].basis === 'file';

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

/** A line here registers `electron/agents/NAME.agent.ts`. */
export const AGENT_LABELS = {
  claude: 'Claude Code',
  codex: 'Codex',
  gemini: 'Gemini CLI',
  opencode: 'opencode',
  custom: 'Custom agent',
  demo: 'Demo agent (scripted)',
};
export type AgentName = keyof typeof AGENT_LABELS;

/** The agents that a user can choose. `demo` belongs to the sample project alone. */
export const AGENTS = (Object.keys(AGENT_LABELS) as AgentName[]).filter((name) => name !== 'demo');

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
