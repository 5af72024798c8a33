import { execFile } from 'node:child_process';
import { delimiter } from 'node:path';
import { newSecret } from '../support/ids';

export type Env = Record<string, string>;

const PROBE_TIMEOUT_MS = 10_000;

/** What belongs to this process, or to the agent or git hook that started it, and would mislead a child. */
const NOT_INHERITED =
  /^(?:ELECTRON_.*|CLAUDECODE|CLAUDE_CODE_(?:ENTRYPOINT|SSE_PORT)|RALPHBOARD_(?:TASK_ID|STEP|ITERATION|ITEM_ID|RUN_TOKEN|RESULT_FILE|TREE|FROM_TERMINAL)|APPIMAGE|APPDIR|ARGV0|OWD|CHROME_DESKTOP|GIT_(?:DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR)|NODE_ENV_ELECTRON_VITE|npm_(?:config_local_prefix|package_.*|lifecycle_.*|command))$/;

export function inheritable(env: NodeJS.ProcessEnv): Env {
  const { APPDIR } = env;
  // An AppImage puts its own folders on several search paths.
  const clean = (value: string): string =>
    APPDIR && value.includes(APPDIR)
      ? value
          .split(delimiter)
          .filter((part) => !part.startsWith(APPDIR))
          .join(delimiter)
      : value;
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) =>
      value === undefined || NOT_INHERITED.test(name) ? [] : [[/^path$/i.test(name) ? 'PATH' : name, clean(value)]],
    ),
  );
}

/** Asks an interactive login shell for its environment. Empty if it does not answer in time. */
function probeShell(shell: string, env: Env): Promise<Env> {
  const mark = newSecret();
  const script = `printf %s ${mark}; /usr/bin/env -0; printf %s ${mark}`;
  return new Promise((resolve) => {
    const options = { env, timeout: PROBE_TIMEOUT_MS, killSignal: 'SIGKILL', detached: true } as const;
    const child = execFile(shell, ['-i', '-l', '-c', script], options, (_error, stdout) => {
      const entries = (stdout.split(mark)[1] ?? '').split('\0').filter((entry) => entry.includes('='));
      resolve(Object.fromEntries(entries.map((entry) => entry.split(/=(.*)/s, 2))));
    });
    child.stdin?.end();
  });
}

async function resolveEnvironment(): Promise<Env> {
  const own = inheritable(process.env);
  // A terminal has handed down all there is. A desktop launch has missed the shell's profile.
  const fromTerminal = process.env.RALPHBOARD_FROM_TERMINAL || process.env.npm_command;
  if (fromTerminal || process.platform === 'win32' || !own.SHELL) return own;
  const login = inheritable(await probeShell(own.SHELL, own));
  const folders = [login.PATH, own.PATH].flatMap((path) => path?.split(delimiter) ?? []);
  return { ...own, ...login, PATH: [...new Set(folders)].join(delimiter) };
}

let resolved: Promise<Env> | undefined;

/** The one environment for agents, git and checks. No project's `.env` is ever loaded into it. */
export const userEnvironment = (): Promise<Env> => (resolved ??= resolveEnvironment());
