import type { MorningReport, ReportRow } from '@shared/morning';
import { reportRowOf, timelineOf } from '../core/morning';
import type { Services } from './services';

const MAX_ROWS = 500;

/** The cards of all projects that are at work, or have changed since then. */
export async function morningReport({ tasks, runs, log }: Services, since: number): Promise<MorningReport> {
  const until = Date.now();
  const changed = await tasks.store.changedSince(since, MAX_ROWS + 1);
  const ids = new Set([...tasks.active.map(({ id }) => id), ...changed]);
  const rows: ReportRow[] = [];
  for (const id of [...ids].slice(0, MAX_ROWS)) {
    const task = await tasks.get(id).catch(log.catching(`Task ${id} was left out of the report`));
    const row = task && reportRowOf(tasks.viewOf(task), timelineOf(await tasks.store.moments(id), since, until));
    if (row) rows.push(row);
  }
  rows.sort((a, b) => a.card.order - b.card.order);
  return { since, until, costUsd: await runs.spentSince(since), rows, isCut: ids.size > MAX_ROWS };
}
