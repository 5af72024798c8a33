import { isComplete } from './item';
import { isVerified, type TaskView } from './task-view';
import { bullets, clip, oneLine, someOf } from './text';

/** The message that a merge has unless the user writes another. */
export function mergeMessage({ title, items, issue, mergeMessage: worded }: TaskView): string {
  const done = items.filter(isComplete).map((item) => clip(item.title, 100));
  const closes = issue && `Closes #${issue.number}`;
  const parts = worded ? [worded] : [oneLine(title), bullets(done.slice(0, 30))];
  return [...parts, closes && !worded?.split('\n').includes(closes) && closes].filter(Boolean).join('\n\n');
}

/** GitHub takes 65,536 characters at most. */
export function pullRequestBody(task: TaskView): string {
  const { spec, items, evidence, issue } = task;
  const boxes = items.map((item) => `[${isComplete(item) ? 'x' : ' '}] ${item.title}`);
  const checks =
    evidence?.checks.map(
      ({ command, passed }) => `\`${command}\` ${passed ? 'passed' : 'failed'} on ${evidence.commit}`,
    ) ?? [];
  const sections = {
    Spec: clip(spec, 30_000),
    Plan: clip(bullets(boxes), 20_000),
    Checks: [isVerified(task) ? '' : 'This work is unverified.', bullets(checks)].filter(Boolean).join('\n\n'),
    Warnings: bullets(evidence?.warnings ?? []),
  };
  const parts = Object.entries(sections).flatMap(([heading, text]) =>
    text.trim() ? [`## ${heading}\n\n${text.trim()}`] : [],
  );
  return [...parts, ...(issue ? [`Closes #${issue.number}`] : [])].join('\n\n');
}

export const aboutFolder = (repo: string, folder: string): string =>
  `${folder} is a folder of the repository ${repo}. Worktrees hold all of that, and commands run at its top. Agents are told to work in ${folder}.`;

export const aboutUnmatched = (entries: string[]): string =>
  `Nothing is copied for ${someOf(entries)}: no file in your checkout matches.`;
