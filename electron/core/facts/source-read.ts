// An imported file has changed. Only what differs between its two versions is taken over, so that what the card
// has done, and what a person has changed on it, stays.
import { isComplete, isSettled } from '@shared/item';
import type { Item } from '@shared/model/item';
import type { Task } from '@shared/model/task';
import { isLimitCause } from '@shared/task-view';
import { oneLine, someOf } from '@shared/text';
import { pairByTitle, pairByTitleOrId } from '../../formats/pairing';
import type { SourceRead } from '../events';
import {
  doneByPerson,
  dropped,
  freeId,
  hasBegun,
  openAgain,
  withItemNote,
  withItemsChanged,
  withoutOptional,
} from '../item-changes';
import { dropJobs, operationOf } from '../jobs';
import { withNotice, withoutNotices } from '../notices';
import { claimIn, isMerged, ownItems, sourceOf, update } from '../task';
import { enter } from '../transitions';
import { makerOf } from '../workflows/registry';

const FIELDS = ['title', 'body', 'verify', 'priority', 'parallel', 'kind', 'needsHuman', 'optional'] as const;
const CHANGED = 'The text of this item was changed after work on it had begun. Make the work fit it as it is now.';

/** What an item asks for, whatever its number, its ticks and its layout. */
const demandOf = ({ id, title, body, verify }: Item): string =>
  oneLine(`${title} ${body.replace(id, '').replace(/\[[ xX]\]|[☐☑☒]/g, '')} ${verify}`);

function revised(task: Task, current: Item, was: Item, now: Item): Item {
  const changes = Object.fromEntries(FIELDS.flatMap((key) => (was[key] === now[key] ? [] : [[key, now[key]]])));
  const item: Item = { ...current, ...changes, ...('verify' in changes && { verifyWas: undefined }) };
  if (isComplete(now) && !isComplete(was)) return isComplete(item) ? item : doneByPerson(item);
  if (isComplete(was) && !isComplete(now)) return isComplete(item) ? openAgain(item) : item;
  if (demandOf(was) === demandOf(now) || item.status === 'skipped') return item;
  if (isComplete(item)) return item.mergedAt && !isComplete(now) ? withItemNote(openAgain(item), CHANGED) : item;
  if (!hasBegun(item) && item.approach === null) return item;
  const noted = item.notes?.includes(CHANGED) ? item : withItemNote(item, CHANGED);
  return {
    ...noted,
    attempts: 0,
    step: makerOf(task, item),
    status: item.status === 'in_progress' ? item.status : 'pending',
  };
}

/** The card's items in the order of the new version. One that is only the card's, such as a fix, keeps its place. */
function reconciled(task: Task, { before, after, source }: SourceRead): Item[] {
  const current = ownItems(task);
  const [wasOf, currentOf] = [pairByTitleOrId(after, before), pairByTitleOrId(before, current)];
  const known = new Set(currentOf.values());
  const unknown = current.filter((item) => !known.has(item));
  const adopted = pairByTitle(
    after.filter((now) => !wasOf.has(now)),
    unknown,
  );
  const cardItemOf = (now: Item): Item | undefined => currentOf.get(wasOf.get(now) ?? now) ?? adopted.get(now);

  const listed = new Set(after.map(cardItemOf));
  const followers = new Map<Item | undefined, Item[]>();
  let previous: Item | undefined;
  for (const item of current) {
    if (listed.has(item)) previous = item;
    else followers.set(previous, [...(followers.get(previous) ?? []), ...(known.has(item) ? dropped(item) : [item])]);
  }

  // An item keeps its id when the file renumbers it, since its worktree and its notes are named after that.
  const taken = new Set([...listed, ...[...followers.values()].flat()].flatMap((item) => item?.id ?? []));
  const ids = new Map(after.map((now) => [now.id, cardItemOf(now)?.id ?? freeId(now.id, taken)]));
  const inOrder = after.flatMap((now): Item[] => {
    const [item, was] = [cardItemOf(now), wasOf.get(now)];
    const dependsOn = now.dependsOn.map((id) => ids.get(id) ?? id);
    if (item) return [{ ...revised(task, item, was ?? item, now), dependsOn }, ...(followers.get(item) ?? [])];
    const added = { ...now, id: ids.get(now.id) ?? now.id, dependsOn };
    return was ? [] : [source.skipsOptional ? withoutOptional(added) : added];
  });
  return [...(followers.get(undefined) ?? []), ...inOrder];
}

function differences(before: Item[], after: Item[]): { added: string[]; changed: string[]; removed: string[] } {
  const [old, kept] = [new Map(before.map((item) => [item.id, item])), new Set(after.map(({ id }) => id))];
  const differs = (was: Item | undefined, now: Item): boolean =>
    was !== undefined && (demandOf(was) !== demandOf(now) || was.status !== now.status);
  const idsOf = (items: Item[]): string[] => items.map(({ id }) => id);
  return {
    added: idsOf(after.filter(({ id }) => !old.has(id))),
    changed: idsOf(after.filter((item) => differs(old.get(item.id), item))),
    removed: idsOf(before.filter(({ id }) => !kept.has(id))),
  };
}

/** A signoff is given for what has been read, so new items come to it too. */
function withSignoffPostponed(task: Task): Task {
  const cause = task.stop?.cause;
  if (!task.stop || !cause || isLimitCause(cause) || !cause.signoff) return task;
  const message = `There are new items. Resume brings them as far as the ${cause.signoff} signoff.`;
  return { ...task, stop: { ...task.stop, cause: { reason: 'signoff', message } } };
}

export function sourceRead(before: Task, fact: SourceRead): Task {
  if (!('source' in before.flow) || isMerged(before)) return before;
  const items = reconciled(before, fact);
  const keepsSpec = fact.spec.before === fact.spec.after;
  const read = update(withoutNotices(before, 'source-unread'), {
    flow: { ...before.flow, source: fact.source },
    brief: keepsSpec ? {} : { spec: fact.spec.after },
  });
  const found = differences(ownItems(before), items);
  const inWords = Object.entries(found).flatMap(([what, ids]) => (ids.length > 0 ? `${what} ${someOf(ids)}` : []));
  const message = `${sourceOf(read)?.path} has changed, and the card follows it: ${inWords.join('; ')}.`;
  const changed = withItemsChanged(read, items);
  const told = inWords.length > 0 ? withNotice(changed, { kind: 'source-changed', message }) : changed;
  const task = found.added.length > 0 ? withSignoffPostponed(told) : told;
  const isProvenTooSoon = claimIn(task.phase) === 'agent' && !items.every(isSettled) && !operationOf(task);
  return isProvenTooSoon ? enter(dropJobs(task), { name: 'build' }) : task;
}

export function approachesRead(task: Task, approaches: Map<string, string>): Task {
  const items = ownItems(task).map((item) => ({ ...item, approach: approaches.get(item.id) ?? item.approach }));
  return withItemsChanged(task, items);
}
