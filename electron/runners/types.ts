import type { AgentName } from '@shared/agents';
import type { Env } from './environment';
import type { Program, Redirects } from './platforms/types';

export interface ProcessRequest extends Redirects {
  program: Program;
  /** The task that it runs for, and the worktree that it runs in. */
  taskId: string;
  cwd: string;
  env: Env;
  /** The file that gets everything printed to the terminal. */
  log: string;
  onOutput(): void;
  /** Set for an agent, which needs its login, its state and its provider. */
  agent?: { name: AgentName; model: string } | undefined;
  /** A port on which it listens, and that has to answer on this machine. */
  serves?: number;
  /** A person works in it. */
  isInteractive?: boolean | undefined;
  /** How many generations of processes only launch the real program. */
  launchers?: number;
}

export interface ProcessEnd {
  exitCode: number;
  /** The end of what the program printed to the terminal. */
  tail: string;
}

export interface RunningProcess {
  /** Resolves once all its output is on disk and none of its descendants is alive. */
  readonly ended: Promise<ProcessEnd>;
  write(data: string): void;
  resize(cols: number, rows: number): void;
  /** Ends the program. With `interruptFirst` it gets a moment to report before the rest of its tree is ended. */
  stop(interruptFirst?: boolean): Promise<void>;
}

/** How every process that works on a task is started and ended, and where it runs. */
export interface Runner {
  readonly isSandbox: boolean;
  /** Comes before any work at a worktree's place. From then on, the app's git treats it as this runner needs. */
  adopt(worktree: string): Promise<void>;
  /** For agents, set-up, checks and shells. */
  start(request: ProcessRequest): Promise<RunningProcess>;
  /**
   * For git, which starts hooks and filters of its own. Whatever `work` starts with these variables is ended when the
   * signal aborts, when `work` fails, or when the app dies.
   */
  track<T>(taskId: string, signal: AbortSignal | undefined, work: (variables: Env) => Promise<T>): Promise<T>;
}
