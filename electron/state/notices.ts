import type { Notice } from '@shared/model/notice';
import type { NoticeKind } from '@shared/notices';
import type { TaskContext } from './services';

export const tell = ({ tasks, task }: TaskContext, notice: Notice): Promise<unknown> =>
  tasks.dispatch(task.id, { type: 'noticed', notice });

export const withdraw = ({ tasks, task }: TaskContext, ...kinds: NoticeKind[]): Promise<unknown> =>
  tasks.dispatch(task.id, { type: 'notices-dropped', kinds });

/** For a notice that holds only as long as its cause does. Null withdraws it. */
export const keepTold = (context: TaskContext, kind: NoticeKind, message: string | null): Promise<unknown> =>
  message === null ? withdraw(context, kind) : tell(context, { kind, message });
