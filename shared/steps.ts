/** All that differs between the steps that an agent does. Other files read a row, and never compare a step's name. */
export interface AgentStepSpec {
  /** What the card says meanwhile. */
  doing: string;
  /** Whatever a step that reads changes in the worktree is taken back, apart from its output. */
  access: 'read' | 'write';
  /**
   * How it ends: with a `claim` to be done, a `verdict`, a `plan` file, an `answer` in a JSON file, `text` for the
   * next agent, or an `approach`, which is text that is also kept in the repository.
   */
  output: 'claim' | 'verdict' | 'plan' | 'answer' | 'text' | 'approach';
  /** What its prompt is about: the whole `card`, the card or a `part` of it, the `plan`, `work` to do, or `changes` made. */
  subject: 'card' | 'part' | 'plan' | 'work' | 'changes';
  /** Its file in `resources/prompts`, and any other that it has for an item or for a document. */
  prompt: { name: string; forItem?: string; forDocument?: string };
  /** For an `answer`, how the prompt describes its JSON. */
  answerFormat?: string;
  /** It counts against the limit on iterations, and can be rewound to. */
  isIteration?: true;
  /** A worktree that it has to itself is not set up, and goes when the run ends. */
  hasThrowawayWorktree?: true;
  /** If a repository's loop.sh can do it, the setting that holds the script's arguments. */
  loopArgs?: 'loopPlanArgs' | 'loopBuildArgs';
}

const AGENT_ROWS = {
  triage: {
    doing: 'Triaging...',
    access: 'read',
    output: 'answer',
    subject: 'card',
    prompt: { name: 'triage' },
    answerFormat:
      '{"estimate": "XS|S|M|L|XL", "priority": "P0|P1|P2|P3"}. Add "duplicateOf" or "question", as text, only if one applies.',
  },
  split: {
    doing: 'Splitting...',
    access: 'read',
    output: 'answer',
    subject: 'part',
    prompt: { name: 'split' },
    answerFormat:
      '{"tasks": [{"id": "a", "title": "...", "spec": "...", "estimate": "XS|S|M|L|XL", "after": ["ids that must be done first"]}]}.',
  },
  research: {
    doing: 'Researching...',
    access: 'read',
    output: 'text',
    subject: 'part',
    prompt: { name: 'research' },
    hasThrowawayWorktree: true,
  },
  plan: {
    doing: 'Planning...',
    access: 'read',
    output: 'plan',
    subject: 'plan',
    prompt: { name: 'plan' },
    loopArgs: 'loopPlanArgs',
  },
  'plan-review': {
    doing: 'Reviewing the plan...',
    access: 'read',
    output: 'verdict',
    subject: 'plan',
    prompt: { name: 'plan-review' },
  },
  build: {
    doing: 'Building...',
    access: 'write',
    output: 'claim',
    subject: 'work',
    prompt: { name: 'build', forItem: 'item' },
    isIteration: true,
    loopArgs: 'loopBuildArgs',
  },
  architect: {
    doing: 'Designing...',
    access: 'read',
    output: 'approach',
    subject: 'work',
    prompt: { name: 'architect' },
  },
  implement: {
    doing: 'Building...',
    access: 'write',
    output: 'text',
    subject: 'work',
    prompt: { name: 'implementer' },
    isIteration: true,
  },
  review: {
    doing: 'Reviewing...',
    access: 'read',
    output: 'verdict',
    subject: 'changes',
    prompt: { name: 'code-reviewer', forDocument: 'design-reviewer' },
  },
  verify: {
    doing: 'Verifying...',
    access: 'read',
    output: 'verdict',
    subject: 'work',
    prompt: { name: 'qa-engineer' },
  },
} as const satisfies Record<string, AgentStepSpec>;

/** The same for the steps that the app carries out itself. */
export interface AppStepSpec {
  doing: string;
  /** Its name in a sentence. */
  noun: string;
  /**
   * A `workflow` step is part of a phase. An `operation` runs alone, in any phase, and if it fails the task has a
   * problem rather than a stop. `upkeep` is an operation that follows a merge unasked, and goes on after a restart.
   */
  role: 'workflow' | 'operation' | 'upkeep';
  /** For one that a workflow begins by itself: how "it was not …" ends if a pause holds it back. */
  participle?: string;
  /** It runs in the task's worktree even for an item that has one of its own. */
  needsTaskWorktree?: true;
  /** Ending it halfway would leave the worktree in neither state. After a crash it is done again. */
  isUncancellable?: true;
  /** It moves the base under the project's other tasks. */
  movesBase?: true;
  /** Its end is no reason to say that the task is complete. */
  isSilent?: true;
}

const APP_ROWS = {
  check: { doing: 'Checking...', noun: 'checks', role: 'workflow' },
  'merge-item': { doing: 'Building...', noun: 'merge of an item', role: 'workflow', needsTaskWorktree: true },
  'set-aside': { doing: 'Building...', noun: 'removal of an item', role: 'workflow', needsTaskWorktree: true },
  push: { doing: 'Pushing...', noun: 'push', participle: 'pushed', role: 'operation' },
  merge: { doing: 'Merging...', noun: 'merge', participle: 'merged', role: 'operation', movesBase: true },
  'pull-request': { doing: 'Opening a pull request...', noun: 'pull request', role: 'operation', isSilent: true },
  update: { doing: 'Updating...', noun: 'update', role: 'operation', isUncancellable: true },
  rewind: { doing: 'Rewinding...', noun: 'rewind', role: 'operation', isUncancellable: true, isSilent: true },
  'take-over': { doing: 'Yours, in the terminal', noun: 'take-over', role: 'operation', isSilent: true },
  'update-base': { doing: 'Updating the base...', noun: 'update of the base', role: 'upkeep', movesBase: true },
  'clean-up': { doing: 'Cleaning up...', noun: 'clean-up', role: 'upkeep' },
} as const satisfies Record<string, AppStepSpec>;

export type AgentStep = keyof typeof AGENT_ROWS;
export type AppStep = keyof typeof APP_ROWS;
export type Step = AgentStep | AppStep;

type AppStepsOf<Role> = { [S in AppStep]: (typeof APP_ROWS)[S]['role'] extends Role ? S : never }[AppStep];
export type WorkflowStep = AgentStep | AppStepsOf<'workflow'>;
export type OperationStep = AppStepsOf<'operation' | 'upkeep'>;

export const STEPS: Record<AgentStep, AgentStepSpec> & Record<AppStep, AppStepSpec> = { ...AGENT_ROWS, ...APP_ROWS };

export const isAgentStep = (step: string): step is AgentStep => Object.hasOwn(AGENT_ROWS, step);

export const isOperationStep = (step: Step): step is OperationStep =>
  !isAgentStep(step) && STEPS[step].role !== 'workflow';

/** The row of a step that the app carries out. Undefined for an agent's. */
export const appStep = (step: Step | undefined): AppStepSpec | undefined =>
  step === undefined || isAgentStep(step) ? undefined : STEPS[step];

export const isUpkeep = (step: Step | undefined): boolean => appStep(step)?.role === 'upkeep';

export const isIteration = (step: string): boolean => isAgentStep(step) && STEPS[step].isIteration === true;

const ALL_STEPS = Object.keys(STEPS) as Step[];
export const AGENT_STEPS = ALL_STEPS.filter(isAgentStep);
export const APP_STEPS = ALL_STEPS.filter((step): step is AppStep => !isAgentStep(step));
export const WORKFLOW_STEPS = ALL_STEPS.filter((step): step is WorkflowStep => !isOperationStep(step));

/** A run is one process: that of an agent's step, a set-up command, a check or a person's take-over. */
export const RUN_STEPS = [...AGENT_STEPS, 'setup', 'check', 'take-over'] as const;

export const isCheckRun = (run: { step: string }): boolean => run.step === 'check';

export const isTakeOver = (step: string | undefined): boolean => step === 'take-over';
