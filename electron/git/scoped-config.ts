import { basename } from 'node:path';
import { shellQuoted } from '@shared/text';
import type { Env } from '../runners/environment';

/** The variable under which git also reads `file` as config: in one worktree, and in no other repository. */
export function scopedConfig(gitDir: string, file: string, env: Env): Env {
  const entry = `${shellQuoted(`includeIf.gitdir:**/worktrees/${basename(gitDir)}.path`)}=${shellQuoted(file)}`;
  return { GIT_CONFIG_PARAMETERS: [env.GIT_CONFIG_PARAMETERS, entry].filter(Boolean).join(' ') };
}
