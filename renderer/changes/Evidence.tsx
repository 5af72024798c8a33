import { CircleCheck, CircleX, GitPullRequest, ShieldQuestionMark, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { isComplete } from '@shared/item';
import { UNVERIFIED, type TaskView } from '@shared/task-view';
import { count, dollars, someOf } from '@shared/text';
import { openLink } from '../state/attempt';
import { LinkButton } from '../ui/Button';

const Line = ({
  icon: Icon,
  colour,
  children,
}: {
  icon: LucideIcon;
  colour: string;
  children: ReactNode;
}): ReactNode => (
  <li className="flex gap-2">
    <Icon aria-hidden className={`mt-[3px] ${colour}`} />
    <span className="min-w-0 wrap-anywhere">{children}</span>
  </li>
);

/** Why the lines of passed checks, if there are any, do not make the work verified. */
function doubtAbout({ verification, evidence, ralphStatus }: TaskView): string | null {
  if (verification === 'verified') return null;
  if (verification !== 'unfinished') return `Unverified: ${UNVERIFIED[verification]}.`;
  if (!evidence?.checks.length) return 'No checks have run on this work.';
  return ralphStatus === 'completed' ? 'Unverified: those results are not about the finished work.' : null;
}

/** What the app itself has seen of the work, as opposed to what the agent says of it. */
export function Evidence({ task }: { task: TaskView }): ReactNode {
  const { evidence, items, usage, pullRequest } = task;
  const conflicts = task.workspace?.conflicts ?? [];
  const doubt = doubtAbout(task);
  const tip = task.workspace?.head?.commit;
  const isAhead = pullRequest?.state === 'open' && tip !== undefined && tip !== pullRequest.head;
  const facts = [
    items.length > 0 && `${items.filter(isComplete).length} of ${count(items.length, 'item')} done`,
    count(task.iteration, 'iteration'),
    `cost ${dollars(usage.costUsd)}`,
  ];
  return (
    <ul aria-label="Evidence" className="flex flex-col gap-0.5 text-xs leading-5">
      {evidence?.checks.map(({ command, passed, failsOnBase }) => (
        <Line key={command} icon={passed ? CircleCheck : CircleX} colour={passed ? 'text-green' : 'text-red'}>
          <code className="font-mono">{command}</code> {passed ? 'passed' : 'failed'} on{' '}
          <code className="font-mono">{evidence.commit.slice(0, 7)}</code>
          {failsOnBase && ', and fails on the base too'}
        </Line>
      ))}
      {doubt && (
        <Line icon={ShieldQuestionMark} colour="text-orange">
          {doubt}
        </Line>
      )}
      {[
        ...(evidence?.warnings ?? []),
        ...(conflicts.length > 0 ? [`Conflicts with the base in: ${someOf(conflicts)}`] : []),
      ].map((warning) => (
        <Line key={warning} icon={TriangleAlert} colour="text-orange">
          {warning}
        </Line>
      ))}
      {pullRequest && (
        <Line icon={GitPullRequest} colour="text-muted">
          <LinkButton onClick={() => openLink(pullRequest.url)}>{pullRequest.url}</LinkButton> is {pullRequest.state}
          {isAhead && ', without the latest commits'}
        </Line>
      )}
      <li className="text-muted pl-[22px]">{facts.filter(Boolean).join(' · ')}</li>
    </ul>
  );
}
