import type { ReactNode } from 'react';
import type { PlanCritique } from '@shared/model/plan';
import { Markdown } from '../ui/Markdown';
import { Notice } from '../ui/States';

export const Critique = ({ review, isDecisive }: { review: PlanCritique; isDecisive?: boolean }): ReactNode => (
  <Notice tone={review.approved ? 'info' : 'warning'}>
    <h3 className="font-semibold">
      {review.approved
        ? `An agent reviewed this plan and ${isDecisive ? 'approved' : 'would approve'} it`
        : 'An agent reviewed this plan and has objections'}
    </h3>
    <Markdown>{review.text}</Markdown>
  </Notice>
);
