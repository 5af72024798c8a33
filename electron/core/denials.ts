import { rulesOf } from '@shared/denials';
import type { Denial } from '@shared/model/phase';
import type { Settings } from '@shared/model/settings';
import type { Task } from '@shared/model/task';

const MAX_KEPT = 30;

/** Oldest first. One that was stored with the first release is only in its stop. */
export function denialsOf({ denials, stop }: Task): Denial[] {
  return denials ?? (stop && 'denials' in stop.cause ? stop.cause.denials : undefined) ?? [];
}

export function withDenials(task: Task, latest: Denial[]): Task {
  if (latest.length === 0) return task;
  const earlier = denialsOf(task).filter(({ action }) => !latest.some((denial) => denial.action === action));
  return { ...task, denials: [...earlier, ...latest].slice(-MAX_KEPT) };
}

/** Those that would be denied again. */
export function standingDenials(task: Task, { permissions, allowedTools }: Settings): Denial[] {
  const isAllowed = (denial: Denial): boolean =>
    rulesOf(denial).length > 0 && rulesOf(denial).every((rule) => allowedTools.includes(rule));
  return permissions === 'guarded' ? denialsOf(task).filter((denial) => !isAllowed(denial)) : [];
}
