import { create } from 'zustand';
import { needOf, type Card } from '@shared/card';
import type { Preferences, Project } from '@shared/model/settings';
import { ifRefused, messageOf } from '@shared/refusal';
import { DEFAULT_PREFERENCES } from '@shared/settings';
import type { Preview, Today } from '@shared/views';
import { COLUMNS, type Column } from '@shared/words';
import { call } from './api';
import { readStored, writeStored } from './stored';

interface BoardState extends Today {
  isLoaded: boolean;
  error: string | null;
  projects: Project[];
  preferences: Preferences;
  projectId: string | null;
  /** Changed in place, since copying ten thousand cards for each event would be slow. Each card itself is immutable. */
  cards: Map<string, Card>;
  columns: Record<Column, string[]>;
  /** The cards of all projects that need a person. */
  needsYou: Card[];
  previews: Preview[];
}

function sortedColumns(cards: Map<string, Card>, only: readonly Column[] = COLUMNS): BoardState['columns'] {
  const groups = Map.groupBy(cards.values(), ({ column }) => column);
  const sorted = (column: Column): string[] =>
    (groups.get(column) ?? []).sort((a, b) => a.order - b.order).map(({ id }) => id);
  return Object.fromEntries(only.map((column) => [column, sorted(column)])) as BoardState['columns'];
}

export const useBoard = create<BoardState>(() => ({
  isLoaded: false,
  error: null,
  projects: [],
  preferences: DEFAULT_PREFERENCES,
  spentToday: 0,
  dailyCap: 0,
  projectId: readStored('project', null),
  cards: new Map(),
  columns: sortedColumns(new Map()),
  needsYou: [],
  previews: [],
}));

export const useCard = (id: string): Card | undefined => useBoard(({ cards }) => cards.get(id));
export const usePreview = (id: string): Preview | undefined =>
  useBoard(({ previews }) => previews.find(({ taskId }) => taskId === id));

export const useProject = (): Project | undefined =>
  useBoard(({ projects, projectId }) => projects.find(({ id }) => id === projectId));

const cardsOf = async (project: string | null): Promise<Card[]> =>
  project ? JSON.parse(await call('project.cards', { project })) : [];

export async function showProject(projectId: string | null, known?: Card[] | null): Promise<void> {
  const list = known ?? (await cardsOf(projectId));
  const cards = new Map(list.map((card) => [card.id, card]));
  if (projectId !== readStored('project', null)) writeStored('project', projectId);
  useBoard.setState({ projectId, cards, columns: sortedColumns(cards), isLoaded: true });
}

export async function loadOverview(): Promise<void> {
  try {
    // At launch the cards of the last open project are fetched along with the overview, to save a round trip.
    // A refusal is ignored: either that project is gone, or `showProject` asks again and reports it.
    const last = useBoard.getState();
    const prefetch = last.isLoaded ? null : cardsOf(last.projectId).catch(ifRefused(null));
    const [{ notable, ...overview }, prefetched] = await Promise.all([call('app.overview', {}), prefetch]);
    useBoard.setState({ ...overview, needsYou: notable.filter(needOf), error: null });

    const { projectId, isLoaded } = useBoard.getState();
    const project = overview.projects.find(({ id }) => id === projectId) ?? overview.projects[0];
    const shownId = project?.id ?? null;
    if (isLoaded && shownId === projectId) return;
    await showProject(shownId, shownId === last.projectId ? prefetched : null);
  } catch (error) {
    useBoard.setState({ error: messageOf(error) });
  }
}

/** Returns the same list if the card neither was nor is in it, so that its views are not drawn again. */
function updateNeedsYou(list: Card[], card: Card): Card[] {
  const others = list.filter(({ id }) => id !== card.id);
  if (needOf(card)) return [...others, card];
  return others.length === list.length ? list : others;
}

/** Applies a batch of changes with one notification, sorting only the columns that they touch. */
export function applyChanges(changed: Card[]): void {
  const { cards, projectId, columns, needsYou } = useBoard.getState();
  const unsorted = new Set<Column>();
  for (const card of changed) {
    if (card.projectId !== projectId) continue;
    const old = cards.get(card.id);
    if (card.deleted) cards.delete(card.id);
    else cards.set(card.id, card);

    const keepsPlace = !card.deleted && old?.column === card.column && old.order === card.order;
    if (keepsPlace) continue;
    unsorted.add(card.column);
    if (old) unsorted.add(old.column);
  }
  useBoard.setState({
    needsYou: changed.reduce(updateNeedsYou, needsYou),
    columns: unsorted.size > 0 ? { ...columns, ...sortedColumns(cards, [...unsorted]) } : columns,
  });
}
