import type { AgentKind } from '@shared/agents';
import type { Denial } from '@shared/model/phase';
import type { RunFailure } from '@shared/model/run';
import type { Project, Settings } from '@shared/model/settings';
import type { Task } from '@shared/model/task';
import type { AgentStep } from '@shared/steps';
import type { AgentStatus } from '@shared/views';
import type { Env } from '../runners/environment';
import type { Output } from '../runners/executable';
import type { Program } from '../runners/platforms/types';

/** What any agent CLI can report, in one vocabulary. It serves both for judging a run and for showing it. */
export type AgentEvent =
  | { type: 'note'; text: string }
  /** A `partial` message continues the one before it. */
  | { type: 'message'; text: string; partial?: true }
  | { type: 'tool'; kind: 'command' | 'edit' | 'other'; text: string }
  | { type: 'tool-result'; text: string; failed: boolean; denied?: boolean }
  | { type: 'usage'; tokens: number; costUsd: number | null }
  | { type: 'denied'; denial: Denial }
  /** A `hopeless` failure is not worth the CLI's own retries, so the run is ended at once. */
  | { type: 'failure'; failure: RunFailure; hopeless?: true }
  | { type: 'finished'; ok: boolean; message?: string };

export interface LaunchRequest {
  /** The resolved executable; empty for an agent that has none. */
  executable: string;
  settings: Settings;
  model: string;
  task: Task;
  step: AgentStep;
  /** The user's notes for this run. They are in the prompt too, for an agent that takes one. */
  notes: string[];
  /** The worktree. */
  folder: string;
  /** Command prefixes that guarded mode lets through. */
  commands: string[];
  budgetUsd: number | null;
  /** The worktree's private git folder. */
  gitDir: string;
  /** Serves the board's MCP tools. */
  mcp: Program;
  env: Env;
}

export interface Launch extends Program {
  env?: Env;
  /** Files to write before it starts, by path. */
  files?: Record<string, string>;
}

export type Json = Record<string, unknown>;

/** How to start one agent CLI, and how to read what it prints. */
export interface AgentDriver extends Pick<AgentStatus, 'reportsCost' | 'installHint' | 'loginHint'> {
  /** The program to look for on the PATH. */
  executable: string | null;
  /** It reports its cost when interrupted, but not when terminated. */
  interruptFirst?: true;
  /** For a script of the user's: what its runs are recorded as, in place of an agent's name. */
  command?: string;
  /** Puts what it needs into the worktree, before the spec and the plan are written there. */
  install?(project: Project, folder: string): Promise<void>;
  launch(request: LaunchRequest): Launch;
  /** Translates one line of its JSON. An agent without this prints plain text, and ends with its marker. */
  read?(event: Json): AgentEvent[];
  /** For failures that show only in the exit code and stderr. */
  explainExit?(code: number, stderr: string): RunFailure | null;
  login?(run: (args: string[]) => Promise<Output>, env: Env): Promise<AgentStatus['login']>;
}

export type Agent = AgentDriver & AgentKind;
