/**
 * Every reason for which a task stops, and how it rests: at a `gate` that asks a person for something,
 * `paused` where it stood, or `failed`.
 */
export const STOPS = {
  'needs-input': { rest: 'gate', label: 'Has a question' },
  permission: { rest: 'gate', label: 'Needs permission' },
  signoff: { rest: 'gate', label: 'Needs your signoff' },
  trust: { rest: 'gate', label: 'Needs your trust' },
  paused: { rest: 'paused', label: 'Paused' },
  interrupted: { rest: 'paused', label: 'Interrupted' },
  'steps-done': { rest: 'paused', label: 'Paused' },
  'loop-off': { rest: 'paused', label: 'Loop is off' },
  'disk-full': { rest: 'paused', label: 'Disk is full' },
  'worktree-missing': { rest: 'paused', label: 'Worktree is gone' },
  'repository-missing': { rest: 'paused', label: 'Repository not found' },
  'max-iterations': { rest: 'failed', label: 'Out of iterations' },
  'no-progress': { rest: 'failed', label: 'No progress' },
  'repeated-failure': { rest: 'failed', label: 'Keeps failing' },
  'agent-failed': { rest: 'failed', label: 'The agent failed' },
  timeout: { rest: 'failed', label: 'Timed out' },
  budget: { rest: 'failed', label: 'Budget spent' },
  'daily-budget': { rest: 'failed', label: 'Daily cap reached' },
  auth: { rest: 'failed', label: 'Login needed' },
  unreachable: { rest: 'failed', label: 'Model unreachable' },
  'no-plan': { rest: 'failed', label: 'No plan' },
  'no-change': { rest: 'failed', label: 'No work' },
  'checks-failed': { rest: 'failed', label: 'Checks failed' },
  unfinished: { rest: 'failed', label: 'Not finished' },
  blocked: { rest: 'failed', label: 'Blocked' },
  'bad-answer': { rest: 'failed', label: 'Unusable answer' },
  setup: { rest: 'failed', label: 'Set-up failed' },
  error: { rest: 'failed', label: 'Something went wrong' },
} as const satisfies Record<string, { rest: 'gate' | 'paused' | 'failed'; label: string }>;

export type StopReason = keyof typeof STOPS;

export interface Denial {
  /** What the agent tried. */
  action: string;
  /** The permission rule that would let it through. */
  rule: string;
}

export interface Stop {
  reason: StopReason;
  message: string;
  denials?: Denial[];
}
