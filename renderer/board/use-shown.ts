import { useDeferredValue, useMemo } from 'react';
import { needOf, type Card } from '@shared/card';
import { isActive } from '@shared/task';
import { COLUMNS, type Column } from '@shared/words';
import { useBoard } from '../state/board';
import { useRequest } from '../state/use-request';
import { useView, type Filter } from '../state/view';

const FILTERS: Record<Filter, (card: Card) => unknown> = {
  all: () => true,
  'needs-you': needOf,
  active: isActive,
  failed: ({ ralphStatus }) => ralphStatus === 'failed',
  pipeline: ({ workflow }) => workflow === 'pipeline',
};

/** The cards of each column that the search and the filter let through. Titles match at once, and specs a moment later. */
export function useShown(projectId: string): Record<Column, string[]> {
  const columns = useBoard((state) => state.columns);
  const filter = useView((state) => state.filter);
  const text = useDeferredValue(useView((state) => state.search.trim().toLowerCase()));
  const { data: inSpecs } = useRequest('project.search', text ? { project: projectId, text } : null);
  // A filter looks at cards' states, which change without their columns changing.
  const revision = useBoard((state) => (filter === 'all' ? null : state));

  return useMemo(() => {
    if (text === '' && revision === null) return columns;
    const { cards } = useBoard.getState();
    const found = new Set(inSpecs);
    const isShown = (id: string): unknown => {
      const card = cards.get(id);
      return card && FILTERS[filter](card) && (found.has(id) || card.title.toLowerCase().includes(text));
    };
    return Object.fromEntries(COLUMNS.map((column) => [column, columns[column].filter(isShown)])) as typeof columns;
  }, [columns, filter, text, inSpecs, revision]);
}
