import { basename } from 'node:path';
import { shellQuoted } from '@shared/text';
import type { Env } from '../runners/environment';

function including(patterns: string[], file: string, env: Env): Env {
  const entries = patterns.map((pattern) => `${shellQuoted(`includeIf.gitdir:${pattern}.path`)}=${shellQuoted(file)}`);
  return { GIT_CONFIG_PARAMETERS: [env.GIT_CONFIG_PARAMETERS, ...entries].filter(Boolean).join(' ') };
}

/** The variable under which git also reads `file` as config: in one worktree, and in no other repository. */
export const scopedConfig = (gitDir: string, file: string, env: Env): Env =>
  including([`**/worktrees/${basename(gitDir)}`], file, env);

/** The same for every checkout and submodule of a repository. */
export function configInRepository(sharedGitDir: string, file: string, env: Env): Env {
  const pattern = sharedGitDir.replaceAll('\\', '/').replace(/[*?[]/g, '\\$&');
  return including([pattern, `${pattern}/`], file, env);
}
