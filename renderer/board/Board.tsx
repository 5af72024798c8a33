import {
  DndContext,
  DragOverlay,
  KeyboardSensor,
  PointerSensor,
  pointerWithin,
  useSensor,
  useSensors,
  type DragStartEvent,
} from '@dnd-kit/core';
import { useEffect, useMemo, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { toast } from 'sonner';
import { COLUMN_LABELS, COLUMNS, movedOnTo } from '@shared/words';
import { actOn, canDeliver, mergeAll } from '../card/several';
import { useBoard, useCard } from '../state/board';
import { pickedCards, useSelection } from '../state/selection';
import { CardFace } from './CardFace';
import { SelectionBar } from './SelectionBar';
import { ARROWS, cardAfter, keyboardSlots, orderBetween, slotAt, useDrag } from './drag';
import { BoardColumn } from './BoardColumn';
import { focusCard } from './focus';
import { moveCard } from './move';
import { pickByClick, pickByKey } from './picking';
import { useShown } from './use-shown';

const POINTER = { activationConstraint: { distance: 5 } };
// `Dragged` announces the slot itself. dnd-kit knows only the column.
const silent = (): undefined => undefined;
const ACCESSIBILITY = {
  restoreFocus: false,
  announcements: { onDragStart: silent, onDragOver: silent, onDragEnd: silent, onDragCancel: silent },
  screenReaderInstructions: {
    draggable: 'Press Enter to open. Press Space to pick up, the arrow keys to choose a place, and Space to drop.',
  },
};

function followPointer({ clientX, clientY }: PointerEvent): void {
  const { id, byKeyboard, slot } = useDrag.getState();
  if (!id || byKeyboard) return;
  const next = slotAt(clientX, clientY);
  if (next?.column !== slot?.column || next?.index !== slot?.index) useDrag.setState({ slot: next });
}

function Dragged(): ReactNode {
  const { id, byKeyboard, slot } = useDrag();
  const card = useCard(id ?? '');
  return (
    <>
      <DragOverlay dropAnimation={null} className="pointer-events-none">
        {card && !byKeyboard && (
          <div inert className="bg-panel rotate-1 rounded-lg border p-2.5 shadow-xl">
            <CardFace
              card={card}
              title={<span className="line-clamp-3 font-medium wrap-anywhere">{card.title}</span>}
            />
          </div>
        )}
      </DragOverlay>
      <p aria-live="assertive" className="sr-only" data-slot>
        {card && slot && `${card.title}: ${COLUMN_LABELS[slot.column]}, place ${slot.index + 1}`}
      </p>
    </>
  );
}

export function Board({ projectId }: { projectId: string }): ReactNode {
  const shown = useShown(projectId);
  const hasPicked = useSelection(({ ids }) => ids.size > 0);
  const latest = useRef(shown);
  useEffect(() => void (latest.current = shown), [shown]);
  useEffect(() => {
    window.addEventListener('pointermove', followPointer);
    return () => window.removeEventListener('pointermove', followPointer);
  }, []);
  const keyboard = useMemo(
    () => ({
      coordinateGetter: keyboardSlots(() => latest.current),
      keyboardCodes: { start: ['Space'], cancel: ['Escape', 'Tab'], end: ['Space', 'Enter'] },
    }),
    [],
  );
  const sensors = useSensors(useSensor(PointerSensor, POINTER), useSensor(KeyboardSensor, keyboard));

  function pickUp({ active, activatorEvent }: DragStartEvent): void {
    const id = String(active.id);
    const column = useBoard.getState().cards.get(id)?.column ?? 'backlog';
    useDrag.setState({
      id,
      from: column,
      byKeyboard: activatorEvent.type === 'keydown',
      slot: { column, index: shown[column].indexOf(id) },
    });
  }

  function drop(): void {
    const { id, from, slot } = useDrag.getState();
    const { cards } = useBoard.getState();
    const card = cards.get(id ?? '');
    useDrag.setState({ id: null, slot: null });
    if (!card || !slot) return;
    if (card.column !== from) return void toast(movedOnTo(card.column));
    const picked = pickedCards();
    if (picked.length > 1 && picked.includes(card) && slot.column !== card.column) {
      const isMerge = slot.column === 'done' && picked.every(canDeliver);
      return void (isMerge ? mergeAll(picked) : actOn(picked, { kind: 'move', column: slot.column }));
    }
    const ids = shown[slot.column];
    const above = cards.get(ids[slot.index - 1] ?? '');
    const below = cards.get(ids[slot.index] ?? '');
    const hasMoved = above !== card && below !== card;
    if (hasMoved) void moveCard(card, slot.column, orderBetween(above?.order, below?.order));
  }

  function pickWithKeys(event: KeyboardEvent): void {
    const card = useBoard.getState().cards.get((event.target as HTMLElement).dataset.handle ?? '');
    if (!card || useDrag.getState().id || !pickByKey(event, card, shown)) return;
    event.preventDefault();
    event.stopPropagation();
  }

  function moveFocus(event: KeyboardEvent): void {
    const from = event.target as HTMLElement;
    const card = useBoard.getState().cards.get(from.dataset.handle ?? '');
    if (!(event.key in ARROWS) || !card || useDrag.getState().id) return;
    event.preventDefault();
    focusCard(cardAfter(card, event.key, shown));
  }

  return (
    <DndContext
      sensors={sensors}
      collisionDetection={pointerWithin}
      accessibility={ACCESSIBILITY}
      onDragStart={pickUp}
      onDragEnd={drop}
      onDragCancel={() => useDrag.setState({ id: null, slot: null })}
    >
      <div className="relative flex min-w-0 flex-1">
        <main
          aria-label="Board"
          tabIndex={0}
          className="flex min-w-0 flex-1 scroll-px-3 gap-2 overflow-x-auto p-3 outline-none"
          onKeyDown={moveFocus}
          onKeyDownCapture={pickWithKeys}
          onClickCapture={(event) => pickByClick(event, shown) && event.stopPropagation()}
        >
          {COLUMNS.map((column) => (
            <BoardColumn key={column} column={column} ids={shown[column]} />
          ))}
        </main>
        {hasPicked && <SelectionBar />}
      </div>
      <Dragged />
    </DndContext>
  );
}
