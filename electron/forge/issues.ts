import { z } from 'zod';
import { Refusal } from '@shared/refusal';
import { defaultForge, gh, allPages } from './gh';

const issue = z.object({ number: z.int(), title: z.string(), body: z.string().nullable(), url: z.string() });
type Issue = z.infer<typeof issue>;

const MAX_ISSUES = 10_000;

async function allOpen(repo: string): Promise<Issue[]> {
  const args = ['issue', 'list', '--state=open', `--limit=${MAX_ISSUES + 1}`, '--json', 'number,title,body,url'];
  return z.array(issue).parse(JSON.parse(await gh(repo, args)));
}

/** `gh issue list --label` goes through GitHub's search, which ends at 1,000. This list does not, but has pull requests too. */
async function labelled(repo: string, label: string): Promise<Issue[]> {
  const filter = '.[] | select(.pull_request == null) | {number, title, body, url: .html_url}';
  return allPages(await defaultForge(repo), `issues?state=open&labels=${encodeURIComponent(label)}`, issue, filter);
}

export async function openIssues(repo: string, label?: string): Promise<Issue[]> {
  const issues = await (label ? labelled(repo, label) : allOpen(repo));
  if (issues.length <= MAX_ISSUES) return issues;
  throw new Refusal(`That is more than ${MAX_ISSUES.toLocaleString('en')} issues. Choose fewer with a label.`);
}
