import { QueryCache, QueryClient, type QueryFilters } from '@tanstack/react-query';
import type { WindowEvent } from '@shared/bridge';
import { useBoard } from './board';

/** The events after which a query is read again. It is the first part of the query's key. */
export interface Scope {
  taskId?: string;
  /** Any change to one of this project's cards. */
  projectId?: string;
  anyCard?: true;
  spares?: true;
}

/** Queries that were invalidated while being read, so that the answer under way may be out of date already. */
const changedDuringRead = new WeakSet<object>();

const cache = new QueryCache({
  onSettled(_data, _error, query) {
    if (changedDuringRead.delete(query)) invalidate({ queryKey: query.queryKey, exact: true });
  },
});

// `gcTime` alone would keep a query that is being read, and a view that was reopened meanwhile would show its old result.
cache.subscribe(({ type, query }) => {
  if (type === 'observerRemoved' && query.getObserversCount() === 0) cache.remove(query);
});

export const queryClient = new QueryClient({
  queryCache: cache,
  defaultOptions: {
    // Requests go to the main process, which needs no network and says when something has changed.
    queries: { networkMode: 'always', retry: false, refetchOnWindowFocus: false, gcTime: 0 },
  },
});

/**
 * Reads the matching queries again. One that is being read is read once more afterwards, however often this is called.
 * The library's default is to abandon that read and start another, but the main process would still have to answer each.
 */
export function invalidate(filters: QueryFilters): void {
  for (const query of cache.findAll({ ...filters, fetchStatus: 'fetching' })) changedDuringRead.add(query);
  void queryClient.invalidateQueries(filters, { cancelRefetch: false });
}

function invalidateAfter(events: WindowEvent[]): void {
  // What could not be read meanwhile is tried again too.
  if (events.some(({ type }) => type === 'reconnected'))
    invalidate({
      predicate: ({ queryKey, state }) => Object.keys(queryKey[0] as Scope).length > 0 || state.status === 'error',
    });
  if (events.some(({ type }) => type === 'spares' || type === 'projects'))
    invalidate({ predicate: ({ queryKey }) => (queryKey[0] as Scope).spares === true });
  const taskIds = new Set<string>();
  const projectIds = new Set<string>();
  for (const event of events) {
    if (event.type === 'runs') taskIds.add(event.taskId);
    if (event.type === 'card') {
      taskIds.add(event.card.id);
      projectIds.add(event.card.projectId);
    }
  }
  // What is shown of any task may follow from its project's settings.
  const hasNewSettings = events.some(({ type }) => type === 'projects');
  if (taskIds.size === 0 && !hasNewSettings) return;

  function isAffected({ taskId, projectId, anyCard }: Scope): boolean {
    if (anyCard) return projectIds.size > 0 || hasNewSettings;
    if (taskId === undefined) return projectId !== undefined && projectIds.has(projectId);
    // The runs of a part of a split card belong to its root.
    const rootId = useBoard.getState().cards.get(taskId)?.rootId ?? taskId;
    return hasNewSettings || taskIds.has(taskId) || taskIds.has(rootId);
  }
  invalidate({ predicate: ({ queryKey }) => isAffected(queryKey[0] as Scope) });
}

// Not in app/listen.ts, which would then load the library at launch.
window.ralphboard.onEvents(invalidateAfter);
