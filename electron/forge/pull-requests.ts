import { z } from 'zod';
import { Refusal } from '@shared/refusal';
import { api, failed, forgeAt, gh, runGh } from './gh';

export interface NewPullRequest {
  base: string;
  /** A branch, or `OWNER:BRANCH` for one of a fork. */
  head: string;
  title: string;
  body: string;
}

/** Opens a pull request, or finds the one that the branch has. Returns its address. */
export async function openPullRequest(
  repo: string,
  { base, head, title, body }: NewPullRequest,
  signal: AbortSignal,
): Promise<string> {
  const args = ['pr', 'create', `--base=${base}`, `--head=${head}`, `--title=${title}`, '--body-file=-'];
  const output = await runGh(repo, args, { input: body, signal });
  // gh has no exit code of its own for this, and names the pull request in its refusal.
  const isKnown = output.code !== 0 && /already exists/.test(output.stderr);
  if (output.code !== 0 && !isKnown) throw failed(args, output);
  const said = isKnown ? output.stderr : output.stdout;
  const url = said.match(/https?:\/\/\S+/g)?.at(-1);
  if (!url) throw new Refusal(`gh did not name the pull request: ${said}`);
  return url;
}

export const numberOf = (url: string): string => url.slice(url.lastIndexOf('/') + 1);

export const changeBase = (repo: string, url: string, base: string): Promise<string> =>
  api(forgeAt(repo, url), `pulls/${numberOf(url)}`, '--method=PATCH', `--raw-field=base=${base}`);

const standing = z.object({
  state: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['open', 'merged', 'closed'])),
  baseRefName: z.string(),
  headRefOid: z.string(),
  mergeable: z.string(),
  updatedAt: z.string(),
});
export type Standing = z.infer<typeof standing>;

export async function standingOf(repo: string, url: string): Promise<Standing> {
  const args = ['pr', 'view', url, '--json', Object.keys(standing.shape).join(',')];
  return standing.parse(JSON.parse(await gh(repo, args, { timeoutMs: 15_000 })));
}
