import type { KeyboardCoordinateGetter } from '@dnd-kit/core';
import { create } from 'zustand';
import { COLUMNS, type Column } from '@shared/words';

/** A gap in a column as it is shown: `index` is that of the card below it. */
export interface Slot {
  column: Column;
  index: number;
}

export const useDrag = create<{ id: string | null; byKeyboard: boolean; slot: Slot | null }>(() => ({
  id: null,
  byKeyboard: false,
  slot: null,
}));

/** Read from the page, because only the cards in view exist there. */
export function slotAt(x: number, y: number): Slot | null {
  const column = document.elementsFromPoint(x, y).find((element) => element.hasAttribute('data-column'));
  if (!column) return null;
  const rows = [...column.querySelectorAll<HTMLElement>('[data-index]')];
  const above = rows.findLast((row) => row.getBoundingClientRect().top + row.offsetHeight / 2 < y);
  return {
    column: column.getAttribute('data-column') as Column,
    index: above ? Number(above.dataset.index) + 1 : Number(rows[0]?.dataset.index ?? 0),
  };
}

export const ARROWS: Record<string, [columns: number, rows: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** The slot that an arrow key leads to. The gaps above and below the dragged card are one and the same place. */
function slotAfter(slot: Slot, key: string, id: string, shown: Record<Column, string[]>): Slot {
  const [sideways = 0, down = 0] = ARROWS[key] ?? [];
  const column = COLUMNS[COLUMNS.indexOf(slot.column) + sideways] ?? slot.column;
  const ids = shown[column];
  const index = slot.index + down;
  const skipped = ids[index - 1] === id ? index + (down > 0 && index < ids.length ? 1 : -1) : index;
  return { column, index: Math.max(0, Math.min(ids.length, skipped)) };
}

/** With the keyboard the marker moves from slot to slot, and the card itself stays until it is dropped. */
export const keyboardSlots =
  (shown: () => Record<Column, string[]>): KeyboardCoordinateGetter =>
  (event) => {
    const { id, slot } = useDrag.getState();
    if (!id || !slot || !(event.key in ARROWS)) return;
    event.preventDefault();
    useDrag.setState({ slot: slotAfter(slot, event.key, id, shown()) });
  };

/** An order between those of two neighbours. Undefined if the card may as well keep its own. */
export function orderBetween(above: number | undefined, below: number | undefined): number | undefined {
  if (above === undefined) return below === undefined ? undefined : below - 1000;
  return below === undefined ? above + 1 : (above + below) / 2;
}
