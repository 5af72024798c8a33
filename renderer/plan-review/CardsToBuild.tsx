import type { ReactNode } from 'react';
import { count, someOf } from '@shared/text';
import type { PlanView } from '@shared/views';
import { Notice } from '../ui/States';

/** What an approval makes of the parts of a split card. */
export const CardsToBuild = ({ built, dropped }: NonNullable<PlanView['cards']>): ReactNode => (
  <Notice>
    <p>If you approve, {count(built.length, 'card')} will be built:</p>
    <ol aria-label="Cards that will be built" className="list-decimal pl-5">
      {built.map((title, index) => (
        <li key={index}>{title}</li>
      ))}
    </ol>
    {dropped.length > 0 && <p className="text-muted">Not in this plan, and so dropped: {someOf(dropped)}.</p>}
  </Notice>
);
