import { isAllowedHost } from '@shared/hosts';
import type { Notice } from '@shared/model/notice';
import type { Settings } from '@shared/model/settings';
import type { NoticeKind } from '@shared/notices';
import type { Task } from '@shared/model/task';

export const noticeOf = ({ notices }: Task, kind: NoticeKind): Notice | undefined =>
  notices.find((notice) => notice.kind === kind);

export function withoutNotices(task: Task, ...kinds: NoticeKind[]): Task {
  const notices = task.notices.filter(({ kind }) => !kinds.includes(kind));
  return notices.length === task.notices.length ? task : { ...task, notices };
}

export function withNotice(task: Task, notice: Notice): Task {
  if (JSON.stringify(noticeOf(task, notice.kind)) === JSON.stringify(notice)) return task;
  return { ...task, notices: [...withoutNotices(task, notice.kind).notices, notice] };
}

export const MAX_REFUSED_HOSTS = 30;

const aboutHosts = (hosts: string[]): Notice => ({
  kind: 'refused-hosts',
  message: `The sandbox refused ${hosts.join(', ')}.`,
  hosts,
});

export function withRefusedHost(task: Task, host: string): Task {
  const hosts = new Set([...(noticeOf(task, 'refused-hosts')?.hosts ?? []), host]);
  return withNotice(task, aboutHosts([...hosts].slice(-MAX_REFUSED_HOSTS)));
}

/** The hosts that were refused, and would be again. */
export function refusedHosts(task: Task, { permissions, allowedHosts }: Settings): string[] {
  const hosts = permissions === 'sandbox' && noticeOf(task, 'refused-hosts')?.hosts;
  return hosts ? hosts.filter((host) => !isAllowedHost(allowedHosts, host)) : [];
}

/** The notices that still hold. */
export function noticesOf(task: Task, settings: Settings): Notice[] {
  const hosts = refusedHosts(task, settings);
  const standing = hosts.length > 0 ? [aboutHosts(hosts)] : [];
  return task.notices.flatMap((notice) => (notice.hosts ? standing : notice));
}
