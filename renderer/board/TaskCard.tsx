import { useDraggable } from '@dnd-kit/core';
import clsx from 'clsx';
import { Check, Ellipsis } from 'lucide-react';
import { memo, useEffect, useRef, useState, type KeyboardEvent, type ReactNode, type SyntheticEvent } from 'react';
import { useCard } from '../state/board';
import { useIsInOpenChain } from '../state/chain';
import { review } from '../state/review';
import { useSelection } from '../state/selection';
import { select, useView } from '../state/view';
import { actionsFor, deleteTask } from '../card/actions';
import { IconButton } from '../ui/Button';
import { Menu } from '../ui/Menu';
import { CardFace } from './CardFace';

/** A card that changes column becomes a new element, which takes the focus back if its id is this one. */
let focusedId: string | null = null;

/** Whether an event is on the card itself: not on one of its buttons, nor in its menu, whose events React bubbles here. */
const isOnCard = ({ target, currentTarget }: SyntheticEvent): boolean =>
  currentTarget.contains(target as Node) && !(target as Element).closest('button:not([data-handle])');

export const TaskCard = memo(function TaskCard({ id }: { id: string }): ReactNode {
  const card = useCard(id);
  const isSelected = useView(({ selectedId }) => selectedId === id);
  const isPicked = useSelection(({ ids }) => ids.has(id));
  const isInChain = useIsInOpenChain(id);
  const [isMenuOpen, setMenuOpen] = useState(false);
  // A menu is most of the cost of drawing a card, so it is made only once the card has been hovered or focused.
  const [hasMenu, setHasMenu] = useState(false);
  const handle = useRef<HTMLButtonElement>(null);
  const { setNodeRef, listeners, attributes, isDragging } = useDraggable({ id, disabled: card?.rootId !== undefined });
  useEffect(() => {
    if (focusedId === id && document.activeElement === document.body) handle.current?.focus({ preventScroll: true });
  }, [id]);
  if (!card) return null;

  function onKeyDown(event: KeyboardEvent): void {
    if (isDragging || !card || event.ctrlKey || event.metaKey) return;
    if (event.key === 'Delete' && !card.rootId) void deleteTask(card);
    else if (event.key === 'm') setMenuOpen(true);
    else if (event.key === 'r' && !card.rootId) void review(card);
    else return listeners?.onKeyDown?.(event);
    event.preventDefault();
  }

  const title = (
    <button
      ref={handle}
      type="button"
      data-handle={id}
      aria-describedby={attributes['aria-describedby']}
      aria-current={isSelected}
      className="pr-4 text-left font-medium outline-none"
      onKeyDown={onKeyDown}
      onKeyUp={(event) => event.key === ' ' && event.preventDefault()}
      onFocus={() => (focusedId = id)}
    >
      <span className="line-clamp-3 leading-[18px] wrap-anywhere">{card.title}</span>
    </button>
  );

  return (
    <div
      ref={setNodeRef}
      data-card={id}
      data-dragging={isDragging || undefined}
      className={clsx(
        'group bg-panel outline-accent relative flex flex-col rounded-lg border p-2.5 shadow-xs -outline-offset-1 select-none has-[[data-handle]:focus-visible]:outline-2',
        isSelected || isPicked ? 'border-accent' : isInChain ? 'border-accent/70 border-dashed' : 'hover:border-edge',
        isPicked && 'ring-accent ring-1',
        isDragging && 'opacity-40',
      )}
      onPointerDown={(event) => isOnCard(event) && listeners?.onPointerDown?.(event)}
      onClick={(event) => isOnCard(event) && void select(card)}
      onPointerEnter={() => setHasMenu(true)}
      onFocus={() => setHasMenu(true)}
      onContextMenu={() => setMenuOpen(true)}
    >
      <CardFace card={card} title={title} />
      {isPicked && (
        <Check
          role="img"
          aria-label="Selected"
          className="bg-solid absolute -top-[3px] -left-1 rounded-full p-0.5 text-white"
        />
      )}
      {(hasMenu || isMenuOpen) && (
        <Menu groups={() => actionsFor(card)} open={isMenuOpen} onOpenChange={setMenuOpen}>
          <IconButton
            small
            label={`Actions for ${card.title}`}
            icon={Ellipsis}
            className="absolute top-1.5 right-1 opacity-0 group-focus-within:opacity-100 group-hover:opacity-100 aria-expanded:opacity-100"
          />
        </Menu>
      )}
    </div>
  );
});
