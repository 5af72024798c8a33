import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { userEnvironment, type Env } from '../runners/environment';
import { platform } from '../runners/platforms/current';
import type { Program } from '../runners/platforms/types';
import { readIfPresent } from '../support/files';
import type { Home } from '../support/home';
import { entryPoint } from '../support/installation';

const SHIMS = {
  ralphboard: { file: process.execPath, args: [entryPoint('cli')] },
  /** Lets the sample project's check run on a machine that has no Node. */
  'ralphboard-node': { file: process.execPath, args: [] },
};

/** Writes the commands that runs find on their PATH. They name this very installation. */
export function installShims(home: Home): void {
  mkdirSync(home.at('bin'), { recursive: true });
  for (const [command, program] of Object.entries(SHIMS)) {
    const { name, text } = platform.shim(command, program);
    const path = home.at('bin', name);
    if (readIfPresent(path) !== text) writeFileSync(path, text);
    chmodSync(path, 0o755);
  }
}

const shimPath = (home: Home, command: keyof typeof SHIMS): string =>
  home.at('bin', platform.shim(command, SHIMS[command]).name);

export const mcpServer = (home: Home): Program => ({ file: shimPath(home, 'ralphboard'), args: ['mcp'] });

export const ownNode = (home: Home): string => shimPath(home, 'ralphboard-node');

/** The user's environment, with `ralphboard` on the PATH and talking to this data folder. */
export async function boardEnvironment(home: Home): Promise<Env> {
  const env = await userEnvironment();
  return { ...env, RALPHBOARD_HOME: home.root, PATH: [home.at('bin'), env.PATH].filter(Boolean).join(delimiter) };
}
