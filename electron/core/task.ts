import { isSettled } from '@shared/item';
import type { PipelineFlow, Source } from '@shared/model/flow';
import type { Item, ItemSummary } from '@shared/model/item';
import type { Phase } from '@shared/model/phase';
import type { Task, Workspace } from '@shared/model/task';
import { Refusal } from '@shared/refusal';
import type { Signoff } from '@shared/words';

export function refuse(message: string): never {
  throw new Refusal(message);
}

const PARTS = ['brief', 'plan', 'loop', 'inbox', 'queue', 'spending', 'delivery', 'following'] as const;
type Part = (typeof PARTS)[number];

type Changes = { [P in Part]?: Partial<Task[P]> } & Partial<Omit<Task, Part>>;

/** A copy of the task. For the parts that are plain records, only the fields that change need be given. */
export function update(task: Task, changes: Changes): Task {
  const next: Record<string, unknown> = { ...task, ...changes };
  for (const part of PARTS) if (changes[part]) next[part] = { ...task[part], ...changes[part] };
  return next as Task;
}

export function requireWorkspace({ workspace }: Task): Workspace {
  return workspace ?? refuse('The task has no branch yet, because it has never run.');
}

export const withWorkspace = (task: Task, change: Partial<Workspace>): Task => ({
  ...task,
  workspace: { ...requireWorkspace(task), ...change },
});

/** Its work is built, or a person has said that it is done. */
export const isFinished = ({ phase }: Task): boolean =>
  phase.name === 'finished' || phase.name === 'done' || phase.name === 'merged';

/** Who says that the work is done, while that is being proven. */
export const claimIn = (phase: Phase): 'agent' | 'person' | null => ('claim' in phase ? phase.claim : null);

export const isMerged = ({ phase }: Task): boolean => phase.name === 'merged';

export const sourceOf = ({ flow }: Task): Source | null => ('source' in flow ? flow.source : null);

/** The path of the imported file, if that lies in the repository. */
export function sourceInRepository(task: Task): string | undefined {
  const source = sourceOf(task);
  return source?.outside ? undefined : source?.path;
}

/** The items of an imported or split card. */
export const ownItems = ({ flow }: Task): Item[] => ('items' in flow ? flow.items : []);

export const ownsItems = (task: Task): boolean => ownItems(task).length > 0;

/** The items of finished work that its file has added or changed since. */
export const openedSinceFinished = (task: Task): Item[] =>
  isFinished(task) ? ownItems(task).filter((item) => !isSettled(item)) : [];

export const isSplit = (task: Task): boolean => task.flow.name === 'pipeline' && ownsItems(task);

/** A card that has no items of its own shows those of its plan. */
export const itemsOf = (task: Task): ItemSummary[] =>
  ownsItems(task) ? ownItems(task) : (task.plan.working?.items ?? []);

export const itemOf = (task: Task, id: string | null): Item | undefined =>
  ownItems(task).find((item) => item.id === id);

export const requireItem = (task: Task, id: string | null): Item =>
  itemOf(task, id) ?? refuse(`The task has no item "${id}".`);

export function requireOwnItem(task: Task, id: string): Item {
  if (isMerged(task)) refuse('The task is merged. Add a new one for further changes.');
  if (!ownsItems(task)) refuse('Only the items of a PRD, a task list or a split card can be changed.');
  return requireItem(task, id);
}

export const withItems = (task: Task, items: Item[]): Task =>
  'items' in task.flow ? { ...task, flow: { ...task.flow, items } } : task;

export const mapItems = (task: Task, change: (item: Item) => Item): Task => withItems(task, ownItems(task).map(change));

export const withItem = (task: Task, id: string, change: Partial<Item>): Task =>
  mapItems(task, (item) => (item.id === id ? { ...item, ...change } : item));

export function pipelineOf({ flow }: Task): PipelineFlow {
  return flow.name === 'pipeline' ? flow : refuse(`The task uses the ${flow.name} workflow, not the pipeline.`);
}

export const withPipeline = (task: Task, change: Partial<PipelineFlow>): Task => ({
  ...task,
  flow: { ...pipelineOf(task), ...change },
});

/** The furthest signoff that a person has given a PRD. */
export const signedOffOf = ({ flow }: Task): Signoff | null => (flow.name === 'prd' ? flow.signedOff : null);

export const withSignedOff = (task: Task, signedOff: Signoff | null): Task =>
  task.flow.name === 'prd' ? { ...task, flow: { ...task.flow, signedOff } } : task;

/** The tasks whose unmerged work its branch holds. */
export const stackedOn = (task: Task): string[] =>
  isMerged(task) ? [] : (task.stack?.on.flatMap(({ id, commit }) => (commit ? id : [])) ?? []);

/** The commit that holds that work. Undefined if there is none, and the task's own work begins at its base. */
export const workBelow = (task: Task): string | undefined =>
  stackedOn(task).length > 0 ? task.stack?.commit : undefined;
