import { create } from 'zustand';
import { needOf, type Card } from '@shared/card';
import { messageOf } from '@shared/refusal';
import { DEFAULT_PREFERENCES, type Preferences, type Project } from '@shared/settings';
import { COLUMNS, type Column } from '@shared/words';
import { call } from './api';
import { readStored, writeStored } from './stored';

interface BoardState {
  isLoaded: boolean;
  error: string | null;
  projects: Project[];
  preferences: Preferences;
  spentToday: number;
  projectId: string | null;
  /** Changed in place, since copying ten thousand cards for each event would show. Each card itself is immutable. */
  cards: Map<string, Card>;
  columns: Record<Column, string[]>;
  /** The cards of all projects that need a person. */
  needy: Card[];
}

function arrange(cards: Map<string, Card>, only: readonly Column[] = COLUMNS): BoardState['columns'] {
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
  projectId: readStored('project', null),
  cards: new Map(),
  columns: arrange(new Map()),
  needy: [],
}));

export const useCard = (id: string): Card | undefined => useBoard(({ cards }) => cards.get(id));
export const useProject = (): Project | undefined =>
  useBoard(({ projects, projectId }) => projects.find(({ id }) => id === projectId));

const cardsOf = async (project: string | null): Promise<Card[]> =>
  project ? JSON.parse(await call('project.cards', { project })) : [];

export async function showProject(projectId: string | null, known?: Card[] | null): Promise<void> {
  const list = known ?? (await cardsOf(projectId));
  const cards = new Map(list.map((card) => [card.id, card]));
  if (projectId !== readStored('project', null)) writeStored('project', projectId);
  useBoard.setState({ projectId, cards, columns: arrange(cards), isLoaded: true });
}

export async function loadOverview(): Promise<void> {
  try {
    // At launch the project that was open last is fetched along with the overview, to save a round trip.
    const last = useBoard.getState();
    const [{ notable, ...overview }, early] = await Promise.all([
      call('app.overview', {}),
      last.isLoaded ? null : cardsOf(last.projectId).catch(() => null),
    ]);
    useBoard.setState({ ...overview, needy: notable.filter(needOf), error: null });
    const { projectId, isLoaded } = useBoard.getState();
    const shown = (overview.projects.find(({ id }) => id === projectId) ?? overview.projects[0])?.id ?? null;
    if (shown !== projectId || !isLoaded) await showProject(shown, shown === last.projectId ? early : null);
  } catch (error) {
    useBoard.setState({ error: messageOf(error) });
  }
}

/** Applies a batch of changes with one notification, sorting only the columns that they touch. */
export function applyChanges(changed: Card[]): void {
  const { cards, projectId, columns } = useBoard.getState();
  let { needy } = useBoard.getState();
  const resort = new Set<Column>();
  for (const card of changed) {
    if (needOf(card) || needy.some(({ id }) => id === card.id))
      needy = [...needy.filter(({ id }) => id !== card.id), card].filter(needOf);
    if (card.projectId !== projectId) continue;
    const old = cards.get(card.id);
    if (card.deleted) cards.delete(card.id);
    else cards.set(card.id, card);
    if (card.deleted || old?.column !== card.column || old.order !== card.order)
      resort.add(card.column).add(old?.column ?? card.column);
  }
  useBoard.setState({ needy, columns: resort.size > 0 ? { ...columns, ...arrange(cards, [...resort]) } : columns });
}
