import { openRules } from '@shared/denials';
import { isAllowedHost } from '@shared/hosts';
import type { Settings } from '@shared/model/settings';
import { someOf } from '@shared/text';
import { denialsOf } from '../core/denials';
import { noticeOf } from '../core/notices';
import { refuse } from '../core/task';
import { reconfigure } from '../projects/settings';
import { changingSettings } from '../projects/sharing';
import type { TaskContext } from '../state/services';

type ListKey = keyof Pick<Settings, 'allowedHosts' | 'allowedTools'>;

/** Adds to the project's list, and to the task's own if that stands in its place. */
async function addTo(context: TaskContext, key: ListKey, entries: string[]): Promise<void> {
  if (entries.length === 0) return;
  const { task, tasks, projects } = context;
  const extended = (list: string[]): Partial<Settings> => ({ [key]: [...new Set([...list, ...entries])] });
  const project = projects.get(task.projectId);
  await reconfigure(context, project, extended(project.settings[key]));
  const own = (await tasks.get(task.id)).brief.settings[key];
  if (own) await tasks.dispatch(task.id, { type: 'edit', settings: extended(own) });
}

/** Allows some of what a task was refused, for its whole project. */
export async function allowRefused(context: TaskContext, entries: string[]): Promise<void> {
  const { task } = context;
  const refusedHosts = noticeOf(task, 'refused-hosts')?.hosts ?? [];
  const offeredRules = openRules(denialsOf(task));
  const [hosts, rules]: [string[], string[]] = [[], []];
  for (const entry of entries) {
    const meant = refusedHosts.filter((host) => isAllowedHost([entry], host));
    const offered = [...refusedHosts, ...offeredRules];
    if (offeredRules.includes(entry)) rules.push(entry);
    else if (meant.length > 0) hosts.push(...meant);
    else
      refuse(
        `The task was not refused "${entry}".${offered.length > 0 ? ` It was refused: ${someOf(offered, 20)}.` : ''}`,
      );
  }
  // Two clicks in a row must not each start from the list as it was.
  await changingSettings(context, task.projectId, async () => {
    await addTo(context, 'allowedHosts', hosts);
    await addTo(context, 'allowedTools', rules);
  });
}
