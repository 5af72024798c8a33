import {
  GitMergeConflict,
  GitPullRequest,
  Info,
  ShieldAlert,
  ShieldCheck,
  ShieldQuestionMark,
  TriangleAlert,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { Card } from '@shared/card';
import { isWorrying, NOTICES } from '@shared/notices';
import { badgeOf, UNVERIFIED } from '@shared/task-view';
import { capitalised, costOf, count } from '@shared/text';
import { WORKFLOW_KINDS } from '@shared/words';
import { Tag } from '../ui/States';

/** Green only for work whose checks have passed, and about which there is no doubt. */
function Badge({ card: { verification, doubts } }: { card: Card }): ReactNode {
  if (!verification) return null;
  const [Icon, colour, title] =
    verification !== 'verified'
      ? [ShieldQuestionMark, 'text-orange', capitalised(UNVERIFIED[verification])]
      : doubts
        ? [ShieldAlert, 'text-orange', 'The checks passed, but that may not mean what it seems to']
        : [ShieldCheck, 'text-green', 'The checks passed on this commit, and no proof failed'];
  return (
    <Tag className={colour} title={title}>
      <Icon aria-hidden /> {badgeOf(verification, doubts)}
    </Tag>
  );
}

export function Tags({ card }: { card: Card }): ReactNode {
  const { workflow, worker, estimate, priority, costUsd, raisedBudget, rootId } = card;
  const { verification, conflicts, warnings, pullRequest, column } = card;
  const kind = worker ? capitalised(worker) : !rootId && workflow !== 'ralph' && WORKFLOW_KINDS[workflow].label;
  return (
    <div className="flex flex-wrap gap-1 empty:hidden">
      <Badge card={card} />
      {card.doubts && column === 'done' && <Tag>{count(card.doubts, 'doubt')}</Tag>}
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
      {[kind, estimate, priority, costUsd !== undefined && costOf(card, raisedBudget)].map(
        (text) => text && <Tag key={text}>{text}</Tag>,
      )}
    </div>
  );
}
