import { GitMergeConflict, GitPullRequest, ShieldCheck, ShieldQuestionMark, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Card } from '@shared/card';
import { capitalised, count, dollars } from '@shared/text';
import { WORKFLOW_KINDS } from '@shared/words';
import { Tag } from '../ui/States';

export function Tags({ card }: { card: Card }): ReactNode {
  const { workflow, worker, estimate, priority, costUsd, verified, conflicts, warnings, pullRequest, rootId, column } =
    card;
  const kind = worker ? capitalised(worker) : !rootId && workflow !== 'ralph' && WORKFLOW_KINDS[workflow].label;
  const isInReview = card.ralphStatus === 'completed' && column === 'review' && !rootId;
  return (
    <div className="flex flex-wrap gap-1 empty:hidden">
      {isInReview && (
        <Tag
          className={verified ? 'text-green' : 'text-orange'}
          title={verified ? 'The checks passed on this commit' : 'No checks have passed on this work'}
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
      {warnings && isInReview && (
        <Tag className="text-orange">
          <TriangleAlert aria-hidden /> {count(warnings, 'warning')}
        </Tag>
      )}
      {pullRequest && (
        <Tag>
          <GitPullRequest aria-hidden /> PR {pullRequest.state}
        </Tag>
      )}
      {[kind, estimate, priority, costUsd !== undefined && dollars(costUsd)].map(
        (text) => text && <Tag key={text}>{text}</Tag>,
      )}
    </div>
  );
}
