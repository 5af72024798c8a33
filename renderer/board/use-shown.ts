import { useDeferredValue, useMemo } from 'react';
import { COLUMNS, type Column } from '@shared/words';
import { useBoard } from '../state/board';
import { useView } from '../state/view';
import { isShown } from './filters';
import { useSpecMatches } from './use-spec-matches';

/** The cards of each column that the search and the filter let through. Titles match at once, and specs a moment later. */
export function useShown(projectId: string): Record<Column, string[]> {
  const columns = useBoard((state) => state.columns);
  const filter = useView((state) => state.filter);
  const text = useDeferredValue(useView((state) => state.search.trim().toLowerCase()));
  const specMatches = useSpecMatches(projectId, text);
  // A card's status can change while `columns` stays the same, so a filter must follow every change of the board.
  const filteredBoard = useBoard((state) => (filter === 'all' ? null : state));

  return useMemo(() => {
    if (text === '' && filteredBoard === null) return columns;
    const { cards } = useBoard.getState();
    const criteria = { filter, text, specMatches: new Set(specMatches) };
    const passes = (id: string): boolean => {
      const card = cards.get(id);
      return card !== undefined && isShown(card, criteria);
    };
    return Object.fromEntries(COLUMNS.map((column) => [column, columns[column].filter(passes)])) as typeof columns;
  }, [columns, filter, text, specMatches, filteredBoard]);
}
