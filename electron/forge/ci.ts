import { z } from 'zod';
import { plainText } from '@shared/escapes';
import type { ProofResult } from '@shared/model/proof';
import { clip, clipStart, code, count, fenced, someOf } from '@shared/text';
import { api, allPages, Withheld, type Forge } from './gh';

const LOG_CHARS = 8000;
const MAX_LOGS = 3;

export interface CiJob {
  name: string;
  /** One that is `unfinished` was cancelled, or waits for somebody to let it run. */
  state: 'passed' | 'failed' | 'pending' | 'unfinished';
  said: string;
  /** For a job of GitHub Actions. */
  logId: number | null;
}

const words = z.string().nullish();
const checkRun = z.object({
  id: z.number(),
  name: z.string(),
  conclusion: words,
  app: z.object({ slug: words }).nullish(),
  output: z.object({ title: words, summary: words, text: words }).nullish(),
});
const commitStatus = z.object({ context: z.string(), state: z.string(), description: words });

const STATES: Record<string, CiJob['state']> = {
  success: 'passed',
  neutral: 'passed',
  skipped: 'passed',
  failure: 'failed',
  error: 'failed',
  timed_out: 'failed',
  pending: 'pending',
};

/** GitHub Actions and other apps report check runs. Older services report statuses. */
export async function ciJobs(forge: Forge, commit: string): Promise<CiJob[]> {
  const runs = await allPages(forge, `commits/${commit}/check-runs`, checkRun, '.check_runs[]');
  const statuses = await allPages(forge, `commits/${commit}/status`, commitStatus, '.statuses[]');
  return [
    ...runs.map(({ id, name, conclusion, app, output }) => ({
      name,
      state: STATES[conclusion ?? 'pending'] ?? 'unfinished',
      said: [output?.title, output?.summary, output?.text].filter(Boolean).join('\n'),
      logId: app?.slug === 'github-actions' ? id : null,
    })),
    ...statuses.map(({ context, state, description }) => ({
      name: context,
      state: STATES[state] ?? 'unfinished',
      said: description ?? '',
      logId: null,
    })),
  ];
}

/** A failure counts once every job has ended, so that one fix can answer them all. */
export function ciResult(jobs: CiJob[]): ProofResult {
  const named = (state: CiJob['state']): string =>
    someOf(
      jobs.flatMap((job) => (job.state === state ? code(clip(job.name, 80)) : [])),
      4,
    );
  if (jobs.length === 0) return { status: 'skipped', summary: 'No CI has reported on this commit.' };
  if (named('pending')) return { status: 'pending', summary: `CI is still running ${named('pending')}.` };
  if (named('failed')) return { status: 'failed', summary: `CI fails in ${named('failed')}.` };
  if (named('unfinished')) return { status: 'skipped', summary: `CI did not finish ${named('unfinished')}.` };
  return { status: 'passed', summary: `CI passed, in ${count(jobs.length, 'job')}.` };
}

/** The end of a job's log, up to its last error. What follows that is the runner clearing up. */
function failureInLog(log: string): string {
  const lines = log.split(/\r?\n/).map((line) => line.replace(/^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z /, ''));
  const end = lines.findLastIndex((line) => line.startsWith('##[error]')) + 1 || lines.length;
  return clipStart(plainText(lines.slice(Math.max(0, end - 200), end).join('\n')).trim(), LOG_CHARS);
}

async function logOf(forge: Forge, { logId, said }: CiJob): Promise<string> {
  const own = clip(said, LOG_CHARS) || 'It gave no details.';
  try {
    return logId === null ? own : failureInLog(await api(forge, `actions/jobs/${logId}/logs`));
  } catch (error) {
    if (error instanceof Withheld) return `Its log could not be read.\n${own}`;
    throw error;
  }
}

/** What the failed jobs printed, as Markdown. */
export async function ciFailures(forge: Forge, jobs: CiJob[]): Promise<string> {
  const parts: string[] = [];
  for (const job of jobs.filter(({ state }) => state === 'failed').slice(0, MAX_LOGS))
    parts.push(`${code(job.name)}:\n\n${fenced(await logOf(forge, job))}`);
  return parts.join('\n\n');
}
