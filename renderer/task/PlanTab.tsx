import { FileText } from 'lucide-react';
import type { ReactNode } from 'react';
import { Critique } from '../plan-review/Critique';
import type { TabProps } from '../state/view';
import { Markdown } from '../ui/Markdown';
import { Empty } from '../ui/States';

export const Folded = ({
  title,
  open,
  children,
}: {
  title: ReactNode;
  open?: boolean;
  children: string;
}): ReactNode => (
  <details open={open} className="rounded-lg border">
    <summary className="rounded-lg px-3 py-1.5 font-medium">{title}</summary>
    <div className="border-t p-3">
      <Markdown>{children}</Markdown>
    </div>
  </details>
);

export function PlanTab({ task }: TabProps): ReactNode {
  const { plan, workingPlan, findings, approvedVersion, critique } = task;
  const markdown = workingPlan?.markdown ?? plan?.markdown;
  if (!markdown && !findings) {
    const isComing = task.stage === 'plan' || task.mirror;
    return (
      <Empty icon={FileText} title={task.mirror ? 'No findings yet' : 'No plan yet'}>
        {isComing
          ? 'It appears here as soon as the agent has finished.'
          : 'Drop the card on Planning to have one made.'}
      </Empty>
    );
  }
  return (
    <div className="flex flex-col gap-3 p-4">
      {findings && (
        <Folded title="Research findings" open={!markdown}>
          {findings}
        </Folded>
      )}
      {critique && critique.planVersion === plan?.version && <Critique review={critique} />}
      {plan && (
        <p className="label">
          Version {plan.version}
          {approvedVersion === plan.version ? ', approved, as the builder has left it' : ', not approved'}
        </p>
      )}
      {markdown && <Markdown>{markdown}</Markdown>}
    </div>
  );
}
