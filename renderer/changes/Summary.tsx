import { ChevronRight, ClipboardCopy } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { taskReport } from '@shared/reports';
import type { TaskView } from '@shared/task-view';
import { desktop } from '../state/api';
import { attempt } from '../state/attempt';
import { Button } from '../ui/Button';
import { Markdown } from '../ui/Markdown';
import { SettingOffer } from '../ui/SettingOffer';
import { Doubts } from './Doubts';
import { Evidence } from './Evidence';
import { ReviewComments } from './ReviewComments';

/** What stands above the diff: the doubts, the proofs and the builder's own account. It folds away to make room. */
export function Summary({ task }: { task: TaskView }): ReactNode {
  const [isOpen, setOpen] = useState(true);
  const { evidence, projectId } = task;
  const isFinished = task.ralphStatus === 'completed';
  const copy = (): unknown => attempt(() => desktop({ action: 'copy', text: taskReport(task) }), 'Copied as Markdown');
  return (
    <>
      <div className="flex shrink-0 items-center justify-between px-4 py-1">
        <button
          type="button"
          aria-expanded={isOpen}
          className="label flex items-center gap-2 rounded-sm"
          onClick={() => setOpen(!isOpen)}
        >
          <ChevronRight aria-hidden className={isOpen ? 'rotate-90' : ''} /> Proofs and handover
        </button>
        <Button small look="quiet" icon={ClipboardCopy} onClick={copy}>
          Copy report
        </Button>
      </div>
      {isOpen && (
        <div
          tabIndex={0}
          role="region"
          aria-label="Proofs and handover"
          className="flex max-h-[55%] min-h-16 flex-col gap-2 overflow-y-auto px-4 pb-2.5"
        >
          <Doubts doubts={evidence?.doubts ?? []} />
          <ReviewComments task={task} />
          <Evidence task={task} />
          {isFinished && evidence?.handover && (
            <section aria-label="Handover" className="border-l-2 pl-5 text-xs [&_p]:whitespace-pre-line">
              <h3 className="label">The builder says</h3>
              <Markdown>{evidence.handover}</Markdown>
            </section>
          )}
          {isFinished && task.column === 'review' && (
            <SettingOffer setting="secondOpinion" key={projectId} projectId={projectId} />
          )}
        </div>
      )}
    </>
  );
}
