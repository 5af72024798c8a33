import type { Notice } from '@shared/model/notice';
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
