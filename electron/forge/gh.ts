import { z } from 'zod';
import { Refusal } from '@shared/refusal';
import { MINUTE } from '@shared/settings';
import { repositoryAt, type RepositoryAddress } from '../formats/repository-address';
import { userEnvironment } from '../runners/environment';
import { capture, findExecutable, type CaptureOptions, type Output } from '../runners/executable';

/** A repository on GitHub, and the local one from which gh is run. */
export interface Forge extends RepositoryAddress {
  cwd: string;
}

export class RateLimited extends Refusal {}

/** GitHub has understood the request, and will not or cannot give that. */
export class Withheld extends Refusal {}

export async function requireGh(): Promise<string> {
  const path = findExecutable('gh', await userEnvironment());
  if (!path) throw new Refusal('The GitHub CLI, gh, is not installed. Install it and run `gh auth login`.');
  return path;
}

export const runGh = async (cwd: string, args: string[], options: CaptureOptions): Promise<Output> =>
  capture(await requireGh(), args, { cwd, timeoutMs: 180_000, ...options });

/** gh exits with 1 whatever has gone wrong, so its words are all that there is to go by. */
export function failed(args: string[], { stderr }: Output): Refusal {
  const message = `gh ${args.slice(0, 2).join(' ')} failed: ${stderr.trim()}`;
  if (/rate limit|HTTP 429/i.test(stderr)) return new RateLimited(message);
  return /HTTP 4(?:03|04|10)/.test(stderr) ? new Withheld(message) : new Refusal(message);
}

export async function gh(cwd: string, args: string[], options: CaptureOptions = {}): Promise<string> {
  const output = await runGh(cwd, args, options);
  if (output.code !== 0) throw failed(args, output);
  return output.stdout;
}

/** `url` is that of the repository, or of anything in it. */
export function forgeAt(cwd: string, url: string): Forge {
  const address = repositoryAt(url);
  if (!address) throw new Refusal(`${url} is not the address of a repository on GitHub.`);
  return { ...address, cwd };
}

/** The repository that gh itself means, which for a fork is the one upstream. */
export async function defaultForge(cwd: string): Promise<Forge> {
  const { url } = z.object({ url: z.string() }).parse(JSON.parse(await gh(cwd, ['repo', 'view', '--json', 'url'])));
  return forgeAt(cwd, url);
}

/** Asks the REST API about something of the repository's. */
export const api = ({ cwd, host, owner, name }: Forge, path: string, ...args: string[]): Promise<string> =>
  gh(cwd, ['api', `repos/${owner}/${name}/${path}`, `--hostname=${host}`, ...args]);

/** Every page of a list. `filter` is the jq expression that picks the entries out of a page. */
export async function allPages<T>(forge: Forge, path: string, entry: z.ZodType<T>, filter = '.[]'): Promise<T[]> {
  const paged = `${path}${path.includes('?') ? '&' : '?'}per_page=100`;
  const lines = (await api(forge, paged, '--paginate', `--jq=${filter}`)).split('\n').filter(Boolean);
  return lines.map((line) => entry.parse(JSON.parse(line)));
}

const limits = z.object({ resources: z.record(z.string(), z.object({ remaining: z.number(), reset: z.number() })) });

/** When to ask again after a rate limit. A secondary limit is not listed, and calls for a minute at least. */
export async function limitLiftsAt({ cwd, host }: Forge): Promise<number> {
  const { code, stdout } = await runGh(cwd, ['api', 'rate_limit', `--hostname=${host}`], { timeoutMs: 15_000 });
  const { core, graphql } = limits.parse(code === 0 ? JSON.parse(stdout) : { resources: {} }).resources;
  const resets = [core, graphql].flatMap((limit) => (limit?.remaining === 0 ? limit.reset * 1000 : []));
  return resets.length > 0 ? Math.max(...resets) : Date.now() + 2 * MINUTE;
}
