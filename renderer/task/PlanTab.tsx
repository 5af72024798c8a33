import { FileText } from 'lucide-react';
import type { ReactNode } from 'react';
import { Critique } from '../plan-review/Critique';
import type { TabProps } from '../state/view';
import { Folded } from '../ui/Folded';
import { Markdown } from '../ui/Markdown';
import { Empty } from '../ui/States';

const APPROVERS = { person: ' by you', agent: ' by an agent', unknown: '' };

export function PlanTab({ task }: TabProps): ReactNode {
  const { planVersion, planText: markdown, findings, approvedVersion, critique } = task;
  if (!markdown && !findings) {
    const isComing = task.ralphStatus === 'planning' || task.rootId;
    return (
      <Empty icon={FileText} title={task.rootId ? 'No findings yet' : 'No plan yet'}>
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
      {critique && critique.planVersion === planVersion && (
        <Critique review={critique} isDecisive={task.planApprovedBy === 'agent'} />
      )}
      {planVersion !== null && (
        <p className="label">
          Version {planVersion}
          {approvedVersion === planVersion
            ? `, approved${APPROVERS[task.planApprovedBy ?? 'unknown']}, as the builder has left it`
            : ', not approved'}
        </p>
      )}
      {markdown && <Markdown>{markdown}</Markdown>}
    </div>
  );
}
