import type { Preferences, SettingKey } from './model/settings';
import type { StopReason } from './stops';

export interface Remedy {
  /** For a stop whose own message says only what happened. */
  advice?: string;
  setting?: SettingKey | keyof Preferences;
  /** A log says more. */
  isInLog?: true;
  /** The agent may only need telling. */
  takesNote?: true;
}

/** What helps with a stop, besides trying again. */
export const REMEDIES: Partial<Record<StopReason, Remedy>> = {
  'max-iterations': { setting: 'maxIterations', isInLog: true },
  'no-progress': { isInLog: true, takesNote: true },
  'repeated-failure': {
    advice: 'The log shows how each run ended. Mend that, or choose another agent, then retry.',
    setting: 'agent',
    isInLog: true,
  },
  'agent-failed': {
    advice: 'The log shows how the run ended. Mend that, then retry.',
    setting: 'agent',
    isInLog: true,
  },
  timeout: {
    advice: 'The log shows what it was waiting on. If the work just takes that long, raise the limit, then retry.',
    setting: 'runTimeoutMs',
    isInLog: true,
  },
  budget: { setting: 'budget' },
  'daily-budget': { setting: 'dailyBudget' },
  auth: { setting: 'agent', isInLog: true },
  billing: { setting: 'agent', isInLog: true },
  'usage-limit': { advice: 'See to the account, or name a fallback agent, then retry.', setting: 'fallbackAgent' },
  unreachable: { advice: "Check your network and the provider's status, then retry.", isInLog: true },
  'no-plan': { isInLog: true },
  'checks-failed': { setting: 'checks', isInLog: true },
  'bad-answer': { isInLog: true },
  unfinished: { isInLog: true },
  sandbox: { setting: 'permissions' },
};
