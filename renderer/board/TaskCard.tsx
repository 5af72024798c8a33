import { useDraggable } from '@dnd-kit/core';
import clsx from 'clsx';
import { Ellipsis } from 'lucide-react';
import { memo, useEffect, useRef, useState, type KeyboardEvent, type ReactNode, type SyntheticEvent } from 'react';
import { useCard } from '../state/board';
import { select, useView } from '../state/view';
import { actionsFor, deleteTask } from '../task/actions';
import { IconButton } from '../ui/Button';
import { Menu } from '../ui/Menu';
import { CardFace } from './CardFace';

/** A card that changes column is drawn anew. This lets it take the focus along. */
let focusedId: string | null = null;

/** React passes on events from the card's menu too, though that is drawn elsewhere. */
const isOnFace = ({ target, currentTarget }: SyntheticEvent): boolean =>
  currentTarget.contains(target as Node) && !(target as Element).closest('button:not([data-handle])');

export const TaskCard = memo(function TaskCard({ id }: { id: string }): ReactNode {
  const card = useCard(id);
  const isSelected = useView(({ selectedId }) => selectedId === id);
  const [isMenuOpen, setMenuOpen] = useState(false);
  // A menu is most of the cost of drawing a card, so it is made only once the user comes near.
  const [isNear, setNear] = useState(false);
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
        isSelected ? 'border-accent' : 'hover:border-edge',
        isDragging && 'opacity-40',
      )}
      onPointerDown={(event) => isOnFace(event) && listeners?.onPointerDown?.(event)}
      onClick={(event) => isOnFace(event) && void select(card)}
      onPointerEnter={() => setNear(true)}
      onFocus={() => setNear(true)}
      onContextMenu={() => setMenuOpen(true)}
    >
      <CardFace card={card} title={title} />
      {(isNear || isMenuOpen) && (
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
