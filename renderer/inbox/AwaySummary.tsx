import { Moon, X } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { needOf, type Card } from '@shared/card';
import { MINUTE } from '@shared/settings';
import { count, dollars } from '@shared/text';
import { call } from '../state/api';
import { readStored, writeStored } from '../state/stored';
import { IconButton } from '../ui/Button';
import { CardRow } from './CardRow';

const AWAY_MS = 15 * MINUTE;
const STORE_INTERVAL_MS = 5000;
const SEEN = 'last-seen';

interface Summary {
  cards: Card[];
  costUsd: number;
}

const hasFinished = ({ ralphStatus }: Card): boolean => ralphStatus === 'completed';

/** The user counts as away after a while without input, whether the window was closed, hidden or left open. */
function useAwaySummary(): [Summary | null, () => void] {
  const [summary, setSummary] = useState<Summary | null>(null);
  useEffect(() => {
    let activeAt = readStored(SEEN, Date.now());
    let storedAt = 0;
    async function summarise(since: number): Promise<void> {
      const { cards, costUsd } = await call('app.changedSince', { since });
      const news = cards.filter((card) => !card.deleted && (hasFinished(card) || needOf(card)));
      if (news.length > 0) setSummary({ cards: news, costUsd });
    }
    function onActivity(): void {
      const now = Date.now();
      if (now - activeAt > AWAY_MS) void summarise(activeAt);
      activeAt = now;
      if (now - storedAt <= STORE_INTERVAL_MS) return;
      storedAt = now;
      writeStored(SEEN, now);
    }
    const done = new AbortController();
    for (const type of ['focus', 'pointermove', 'keydown'])
      window.addEventListener(type, onActivity, { signal: done.signal });
    onActivity();
    return () => done.abort();
  }, []);
  return [summary, () => setSummary(null)];
}

export function AwaySummary(): ReactNode {
  const [summary, dismiss] = useAwaySummary();
  if (!summary) return null;
  const { cards, costUsd } = summary;
  const finished = cards.filter(hasFinished).length;
  const stopped = cards.filter(({ stop }) => stop).length;
  const plans = cards.filter((card) => needOf(card) === 'plan').length;
  const parts = [
    finished > 0 && `${finished} finished`,
    stopped > 0 && `${stopped} stopped`,
    plans > 0 && `${count(plans, 'plan')} ready`,
    costUsd > 0 && `${dollars(costUsd)} spent`,
  ];

  return (
    <section aria-label="While you were away" className="bg-panel border-b px-1.5 py-2">
      <div className="flex items-center gap-2 pl-3">
        <Moon aria-hidden className="text-accent" />
        <h2 className="font-semibold">While you were away</h2>
        <p className="text-muted flex-1">{parts.filter(Boolean).join(', ')}</p>
        <IconButton label="Dismiss the summary" icon={X} onClick={dismiss} />
      </div>
      <div className="grid max-h-36 grid-cols-2 gap-x-4 overflow-y-auto">
        {cards.slice(0, 50).map((card) => (
          <CardRow key={card.id} card={card} />
        ))}
      </div>
    </section>
  );
}
