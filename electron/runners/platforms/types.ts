import type { Env } from '../environment';

export interface Program {
  file: string;
  args: string[];
}

export interface ProcessInfo {
  pid: number;
  parent: number;
  /** When it started, in a form that tells it from any other process that has had this pid. */
  birth: string;
  /** Its environment holds the marker that was asked about. */
  marked: boolean;
}

export interface Redirects {
  /** Files for stdin and stdout. Without one, the stream stays on the terminal. */
  input?: string;
  output?: string;
}

/** All that differs between operating systems in starting, finding and ending processes. */
export interface Platform {
  /** Live processes. Zombies are left out. */
  processes(marker: string): Promise<ProcessInfo[]>;
  /** Null if there is no such process. */
  birthOf(pid: number): Promise<string | null>;
  /** True only if it is certain, without listing all processes, that the wrapper has no descendant. */
  isChildless(pid: number): boolean;
  signal(pid: number, signal: NodeJS.Signals): void;

  /** Runs a command line that the user wrote. */
  shell(command: string, env: Env): Program;
  interactiveShell(env: Env): Program;
  /** Runs a shell script that may lack a first line naming its interpreter. */
  script(path: string, args: string[]): Program;
  /** The program to start in place of a launcher script, such as npm's `.cmd` shims. Any other is returned as it is. */
  direct(program: Program): Program;
  /** Wraps a program for a pty. The wrapper prints `mark`, the exit code and `;`, and then stays alive. */
  wrap(program: Program, redirects: Redirects, mark: string): { file: string; args: string[] | string };
  /** A process that runs `reaper` if its stdin closes without a line having been sent. */
  guardian(reaper: Program): Program;
  /** A small script that runs the program as Node, passing on its arguments. */
  shim(name: string, program: Program): { name: string; text: string };
}
