import { Coffee } from 'lucide-react';
import type { ReactNode } from 'react';
import { needOf, type Need } from '@shared/card';
import { useBoard } from '../state/board';
import { closeDialog, select } from '../state/view';
import { nextStepFor, reviewPlan } from '../task/actions';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Empty } from '../ui/States';
import { CardRow } from './CardRow';

const HEADINGS: Record<Need, string> = {
  question: 'Questions',
  plan: 'Plans to approve',
  stop: 'Stopped',
  review: 'Ready for review',
};
const MAX_LISTED = 100;

export function NeedsYou(): ReactNode {
  const groups = Map.groupBy(
    useBoard((state) => state.needy),
    needOf,
  );
  return (
    <Dialog title="Needs you" description="Across all projects.">
      {groups.size === 0 && (
        <Empty icon={Coffee} title="Nothing needs you">
          Plans, questions, stops and finished work gather here.
        </Empty>
      )}
      {(Object.keys(HEADINGS) as Need[]).map((need) => {
        const cards = groups.get(need)?.sort((a, b) => a.changedAt - b.changedAt);
        return (
          cards && (
            <section key={need} className="-mx-3">
              <h3 className="label mb-1 px-3">
                {HEADINGS[need]} (
                {cards.length > MAX_LISTED ? `the oldest ${MAX_LISTED} of ${cards.length}` : cards.length})
              </h3>
              {cards.slice(0, MAX_LISTED).map((card) => {
                const next =
                  need === 'plan'
                    ? { label: 'View Plan', run: () => reviewPlan(card) }
                    : (nextStepFor(card) ?? { label: 'Review', run: () => select(card) });
                const opensPane =
                  need === 'review' || card.stop?.reason === 'permission' || card.stop?.reason === 'signoff';
                return (
                  <CardRow key={card.id} card={card}>
                    <Button small className="min-w-20" onClick={() => (opensPane && closeDialog(), next.run())}>
                      {next.label}
                    </Button>
                  </CardRow>
                );
              })}
            </section>
          )
        );
      })}
    </Dialog>
  );
}
