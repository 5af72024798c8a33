import { GitMergeConflict, GitPullRequest, Info, ShieldCheck, ShieldQuestionMark, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Card } from '@shared/card';
import { isWorrying, NOTICES } from '@shared/notices';
import { UNVERIFIED } from '@shared/task-view';
import { capitalised, count, dollarsOf } from '@shared/text';
import { WORKFLOW_KINDS } from '@shared/words';
import { Tag } from '../ui/States';

export function Tags({ card }: { card: Card }): ReactNode {
  const { workflow, worker, estimate, priority, costUsd, raisedBudget, rootId } = card;
  const { verification, conflicts, warnings, pullRequest, column } = card;
  const kind = worker ? capitalised(worker) : !rootId && workflow !== 'ralph' && WORKFLOW_KINDS[workflow].label;
  const verified = verification === 'verified';
  return (
    <div className="flex flex-wrap gap-1 empty:hidden">
      {verification && (
        <Tag
          className={verified ? 'text-green' : 'text-orange'}
          title={verified ? 'The checks passed on this commit' : capitalised(UNVERIFIED[verification])}
        >
          {verified ? <ShieldCheck aria-hidden /> : <ShieldQuestionMark aria-hidden />}{' '}
          {verified ? 'Verified' : 'Unverified'}
        </Tag>
      )}
      {conflicts && column !== 'done' && (
        <Tag className="text-red">
          <GitMergeConflict aria-hidden /> {count(conflicts, 'conflict')}
        </Tag>
      )}
      {warnings && verification && (
        <Tag className="text-orange">
          <TriangleAlert aria-hidden /> {count(warnings, 'warning')}
        </Tag>
      )}
      {card.notices?.map(
        (notice) =>
          NOTICES[notice].tag && (
            <Tag key={notice} className={isWorrying(notice) ? 'text-orange' : undefined}>
              <Info aria-hidden /> {NOTICES[notice].tag}
            </Tag>
          ),
      )}
      {pullRequest && (
        <Tag>
          <GitPullRequest aria-hidden /> PR {pullRequest.state}
        </Tag>
      )}
      {[kind, estimate, priority, costUsd !== undefined && dollarsOf(costUsd, raisedBudget)].map(
        (text) => text && <Tag key={text}>{text}</Tag>,
      )}
    </div>
  );
}
