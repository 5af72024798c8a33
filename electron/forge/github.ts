import { z } from 'zod';
import { Refusal } from '@shared/refusal';
import { userEnvironment } from '../runners/environment';
import { capture, findExecutable, type CaptureOptions, type Output } from '../runners/executable';

export async function requireGh(): Promise<string> {
  const path = findExecutable('gh', await userEnvironment());
  if (!path) throw new Refusal('The GitHub CLI, gh, is not installed. Install it and run `gh auth login`.');
  return path;
}

const runGh = async (repo: string, args: string[], options: CaptureOptions): Promise<Output> =>
  capture(await requireGh(), args, { cwd: repo, timeoutMs: 180_000, ...options });

const failed = (args: string[], { stderr }: Output): Refusal =>
  new Refusal(`gh ${args.slice(0, 2).join(' ')} failed: ${stderr.trim()}`);

async function gh(repo: string, args: string[], options: CaptureOptions = {}): Promise<string> {
  const output = await runGh(repo, args, options);
  if (output.code !== 0) throw failed(args, output);
  return output.stdout;
}

export interface NewPullRequest {
  base: string;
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

export async function pullRequestState(repo: string, url: string): Promise<'open' | 'merged' | 'closed'> {
  const { state } = z
    .object({ state: z.string() })
    .parse(JSON.parse(await gh(repo, ['pr', 'view', url, '--json', 'state'], { timeoutMs: 15_000 })));
  return z.enum(['open', 'merged', 'closed']).parse(state.toLowerCase());
}

const issues = z.array(z.object({ number: z.int(), title: z.string(), body: z.string().nullable(), url: z.string() }));
const MAX_ISSUES = 10_000;

/** The repository's open issues. gh fetches them a page at a time. */
export async function openIssues(repo: string, label?: string): Promise<z.infer<typeof issues>> {
  const args = ['issue', 'list', '--state=open', `--limit=${MAX_ISSUES}`, '--json', 'number,title,body,url'];
  return issues.parse(JSON.parse(await gh(repo, label ? [...args, `--label=${label}`] : args)));
}
