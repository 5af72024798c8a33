import { ClipboardCopy } from 'lucide-react';
import type { ReactNode } from 'react';
import { taskReport } from '@shared/reports';
import type { TaskView } from '@shared/task-view';
import { desktop } from '../state/api';
import { attempt } from '../state/attempt';
import { Button } from '../ui/Button';
import { Markdown } from '../ui/Markdown';

/** The builder's own account of finished work. */
export function Handover({ task }: { task: TaskView }): ReactNode {
  const handover = task.evidence?.handover;
  if (!handover || task.ralphStatus !== 'completed') return null;
  return (
    <section aria-label="Handover" className="text-xs">
      <h3 className="label">The builder's handover</h3>
      <Markdown>{handover}</Markdown>
    </section>
  );
}

export const CopyReport = ({ task }: { task: TaskView }): ReactNode => (
  <Button
    small
    look="quiet"
    icon={ClipboardCopy}
    onClick={() => attempt(() => desktop({ action: 'copy', text: taskReport(task) }), 'Copied as Markdown')}
  >
    Copy report
  </Button>
);
