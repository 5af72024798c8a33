import { ArrowRightLeft, FileCheck, GitMerge, GitPullRequest, Play, Trash2, X, type LucideIcon } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useShallow } from 'zustand/shallow';
import type { Card } from '@shared/card';
import { isActive } from '@shared/task-view';
import { count } from '@shared/text';
import { COLUMN_LABELS, COLUMNS } from '@shared/words';
import { canStart } from '../card/actions';
import { actOn } from '../card/several';
import { useBoard } from '../state/board';
import { clearSelection, pickedCards, useSelection } from '../state/selection';
import { ask, openDialog } from '../state/view';
import { Button, IconButton } from '../ui/Button';
import { Menu } from '../ui/Menu';

const isFinished = (card: Card): boolean => card.ralphStatus === 'completed' && !card.merged && !isActive(card);

const confirmed = async (title: string, message: string, action: string): Promise<boolean> =>
  (await ask({ kind: 'confirm', title, message, action })) !== null;

async function approve(cards: Card[]): Promise<unknown> {
  const message = 'Each is built as it stands, and its Verify commands are run on this machine.';
  return (
    (await confirmed(`Approve ${count(cards.length, 'plan')}?`, message, 'Approve')) &&
    actOn(cards, { kind: 'approve' })
  );
}

async function merge(cards: Card[]): Promise<unknown> {
  const message =
    'They land one by one, each after those that it waits for. You are asked about any that is unverified or doubted.';
  return (
    (await confirmed(`Merge ${count(cards.length, 'card')}?`, message, 'Merge')) && actOn(cards, { kind: 'merge' })
  );
}

async function push(cards: Card[]): Promise<unknown> {
  const message = 'Their branches are pushed. A card that builds on another gets a pull request on top of that one.';
  const title = `Open ${count(cards.length, 'pull request')}?`;
  return (await confirmed(title, message, 'Push and open')) && actOn(cards, { kind: 'pull-request' });
}

const start = async (cards: Card[]): Promise<void> => openDialog({ kind: 'start', ids: cards.map(({ id }) => id) });

/** Each is offered for those of the picked cards that it suits. */
const ACTIONS: [
  label: string,
  icon: LucideIcon,
  suits: (card: Card) => unknown,
  run: (cards: Card[]) => Promise<unknown>,
][] = [
  ['Start', Play, canStart, start],
  ['Approve', FileCheck, (card) => card.canApprove, approve],
  ['Merge', GitMerge, isFinished, merge],
  ['Pull request', GitPullRequest, isFinished, push],
];

export function SelectionBar(): ReactNode {
  useSelection((state) => state.ids);
  const cards = useBoard(useShallow(() => pickedCards()));
  const [isBusy, setBusy] = useState(false);
  const doing = (work: () => Promise<unknown>) => (): void => {
    setBusy(true);
    void work().finally(() => setBusy(false));
  };
  const moves = COLUMNS.map((column) => ({
    label: COLUMN_LABELS[column],
    run: doing(() => actOn(cards, { kind: 'move', column })),
  }));

  return (
    <div
      role="toolbar"
      aria-label="Selected cards"
      className="floating absolute bottom-5 left-1/2 z-20 flex -translate-x-1/2 items-center gap-1.5 py-1.5 pr-1.5 pl-3"
    >
      <span role="status" className="mr-1.5 font-medium whitespace-nowrap tabular-nums">
        {cards.length} selected
      </span>
      {ACTIONS.map(([label, icon, suits, run]) => {
        const suited = cards.filter(suits);
        return (
          suited.length > 0 && (
            <Button key={label} icon={icon} disabled={isBusy} onClick={doing(() => run(suited))}>
              {label}
              {suited.length < cards.length && ` ${suited.length}`}
            </Button>
          )
        );
      })}
      <Menu groups={() => [moves]}>
        <Button icon={ArrowRightLeft} disabled={isBusy}>
          Move to
        </Button>
      </Menu>
      <Button look="danger" icon={Trash2} disabled={isBusy} onClick={doing(() => actOn(cards, { kind: 'delete' }))}>
        Delete
      </Button>
      <IconButton label="Clear the selection" icon={X} onClick={clearSelection} />
    </div>
  );
}
