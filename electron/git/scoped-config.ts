import { basename } from 'node:path';
import type { Env } from '../process/environment';

const quote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** The variable under which git also reads `file` as config: in one worktree, and in no other repository. */
export function scopedConfig(gitDir: string, file: string, env: Env): Env {
  const entry = `${quote(`includeIf.gitdir:**/worktrees/${basename(gitDir)}.path`)}=${quote(file)}`;
  return { GIT_CONFIG_PARAMETERS: [env.GIT_CONFIG_PARAMETERS, entry].filter(Boolean).join(' ') };
}
