// What the morning report says of a task.
import { needOf, toCard, type Card } from '@shared/card';
import { headline, HELD } from '@shared/headline';
import type { Task } from '@shared/model/task';
import type { Moment, ReportRow, Span } from '@shared/morning';
import { STOPS } from '@shared/stops';
import {
  isActive,
  isOutdated,
  otherWarnings,
  stopLabel,
  UNVERIFIED,
  type StopView,
  type TaskView,
} from '@shared/task-view';
import { someOf } from '@shared/text';
import { activityOf, statusOf } from './status';

type Verdict = Pick<ReportRow, 'outcome' | 'reason' | 'next'>;

export function momentOf(task: Task): Omit<Moment, 'at'> {
  const { queue, stop, delivery } = task;
  const activity = activityOf(task);
  if (activity === 'running') return { state: 'ran', label: 'At work' };
  if (activity === 'queued' || activity === 'waiting')
    return { state: 'waited', label: HELD[queue.hold?.kind ?? 'slot'] };
  if (stop) return { state: 'stopped', label: STOPS[stop.cause.reason].label };
  if (statusOf(task) === 'awaitingapproval') return { state: 'stopped', label: 'Its plan needs approval' };
  return delivery.problem ? { state: 'stopped', label: 'Needs you' } : { state: 'rested', label: '' };
}

/** `moments` are oldest first. */
export const timelineOf = (moments: Moment[], since: number, until: number): Span[] =>
  moments
    .map(({ at, ...moment }, index) => ({ ...moment, from: Math.max(at, since), to: moments[index + 1]?.at ?? until }))
    .filter(({ state, from, to }) => state !== 'rested' && to > from);

function afterStop({ id, workspace }: TaskView, { reason, isHeldUp }: StopView): string | null {
  if (isHeldUp) return null;
  if (reason === 'needs-input') return `resume ${id} --answer TEXT`;
  if (reason === 'permission') return `resume ${id} --allow`;
  return reason === 'blocked' && workspace?.conflicts.length ? `resolve ${id}` : `resume ${id}`;
}

function afterWork({ id, workspace, problem, verification, stackedOn, pullRequest, notices }: TaskView): string | null {
  if (workspace?.conflicts.length || problem?.kind === 'fails-combined') return `resolve ${id}`;
  if (isOutdated(verification)) return `verify ${id}`;
  if (problem || notices.some(({ kind }) => kind === 'below-stopped')) return `task show ${id}`;
  return pullRequest?.state === 'open' ? null : `merge ${id}${stackedOn.length > 0 ? ' --chain' : ''}`;
}

function aboutProven(view: TaskView): string {
  const { evidence, workspace, pullRequest, notices, whyNotMerged } = view;
  const conflicts = workspace?.conflicts ?? [];
  return [
    whyNotMerged ?? 'The checks passed, and no proof failed.',
    conflicts.length > 0 && `It conflicts with ${workspace?.base} in ${someOf(conflicts, 3)}.`,
    ...(evidence ? otherWarnings(evidence).map((warning) => warning.replace(/\.?$/, '.')) : []),
    notices.find(({ kind }) => kind === 'below-stopped')?.message,
    pullRequest && `Its pull request is ${pullRequest.state}.`,
    evidence?.proofs.find(({ kind }) => kind === 'ci')?.summary,
  ]
    .filter(Boolean)
    .join(' ');
}

function verdictOn(view: TaskView, card: Card): Verdict | null {
  const { id, stop, problem, verification, evidence, critique } = view;
  if (isActive(view)) return { outcome: 'unfinished', reason: view.progress ?? headline(card) ?? '', next: null };
  if (view.column === 'done') {
    const reason = view.isMerged ? `Merged into ${view.workspace?.base}.` : 'Marked as done, and not merged.';
    return { outcome: 'done', reason: problem?.message ?? reason, next: null };
  }
  if (!needOf(card)) return null;
  if (stop) return { outcome: 'stopped', reason: `${stopLabel(stop)}. ${stop.message}`, next: afterStop(view, stop) };
  if (view.ralphStatus === 'awaitingapproval') {
    const isRejected = critique?.planVersion === view.planVersion && !critique.approved;
    const reason = `Its plan waits for your approval.${isRejected ? ' The agent that reviewed it did not approve.' : ''}`;
    return { outcome: 'stopped', reason, next: `approve ${id}` };
  }
  if (problem) {
    const next = view.column === 'review' ? afterWork(view) : `${view.canContinue ? 'resume' : 'start'} ${id}`;
    return { outcome: 'stopped', reason: problem.message, next };
  }
  if (verification !== 'verified')
    return { outcome: 'doubted', reason: `Unverified: ${UNVERIFIED[verification]}.`, next: afterWork(view) };
  const doubts = evidence?.doubts.map(({ summary }) => summary) ?? [];
  if (doubts.length > 0) return { outcome: 'doubted', reason: doubts.join(' '), next: `report ${id}` };
  return { outcome: 'proven', reason: aboutProven(view), next: afterWork(view) };
}

/** Null for a card that only lies in Backlog. */
export function reportRowOf(view: TaskView, timeline: Span[]): ReportRow | null {
  const card = toCard(view);
  const verdict = verdictOn(view, card);
  return verdict && { ...verdict, next: verdict.next && `ralphboard ${verdict.next}`, card, timeline };
}
