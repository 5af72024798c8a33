// How far a task goes by itself. `runUntil` says so for every workflow, and the pipeline has two older settings for it.
import type { Settings } from '@shared/model/settings';
import type { Task } from '@shared/model/task';
import type { AgentStep } from '@shared/steps';
import type { ReviewMode, RunUntil } from '@shared/words';
import { pipelineRunOf, settingsOf } from './settings';
import type { Context } from './types';

type Choices = Partial<Pick<Settings, 'runUntil' | 'reviewMode' | 'autoMerge'>>;

/** The most specific first. */
function choicesOf(task: Task, { projectSettings }: Context): Choices[] {
  // Nobody has read what an agent proposed, so such a card goes further only by a choice that was made for it.
  const project = task.brief.parentId === null ? projectSettings : { ...projectSettings, runUntil: 'plan' as const };
  const all = [pipelineRunOf(task)?.settings ?? {}, task.brief.settings, project];
  return task.flow.name === 'pipeline' ? all : all.map(({ runUntil }) => ({ runUntil }));
}

const firstChosen = <T>(task: Task, context: Context, read: (choices: Choices) => T | undefined): T | undefined =>
  choicesOf(task, context)
    .map(read)
    .find((chosen) => chosen !== undefined);

export const runUntilOf = (task: Task, context: Context): RunUntil =>
  firstChosen(task, context, ({ runUntil }) => runUntil) ?? 'plan';

function reviewModeIn({ reviewMode, runUntil }: Choices): ReviewMode | undefined {
  if (!runUntil || (reviewMode && reviewMode !== 'skip')) return reviewMode;
  return runUntil === 'plan' ? 'skip' : 'auto';
}

export function reviewModeOf(task: Task, context: Context): ReviewMode {
  const mode = firstChosen(task, context, reviewModeIn) ?? 'skip';
  // Imported text is untrusted, so an agent may advise on its plan but not approve it.
  if (mode === 'auto' && task.brief.issue && !settingsOf(task, context).autoApproveImports) return 'interactive';
  const only = pipelineRunOf(task)?.only;
  const askedForReview = only?.length === 1 && only.includes('plan-review');
  return mode === 'skip' && askedForReview ? 'interactive' : mode;
}

export const mergesItself = (task: Task, context: Context): boolean =>
  firstChosen(task, context, ({ autoMerge, runUntil }) =>
    runUntil ? autoMerge || runUntil === 'merged' : autoMerge,
  ) === true;

export const wantsPullRequest = (task: Task, context: Context): boolean =>
  task.following?.isChosen ?? runUntilOf(task, context) === 'pr';

/** Whether what happens to its pull request goes back into the loop. */
export function isFollowing(task: Task, context: Context): boolean {
  const { pullRequest, problem } = task.delivery;
  const hasEnded = pullRequest?.state !== 'open' || problem?.kind === 'following-ended' || task.phase.name === 'done';
  return !hasEnded && wantsPullRequest(task, context);
}

/** False if a `pipeline` command has named the steps to run, and left this one out. */
export const isAskedFor = (task: Task, step: AgentStep | 'merge'): boolean =>
  pipelineRunOf(task)?.only?.includes(step) ?? true;
