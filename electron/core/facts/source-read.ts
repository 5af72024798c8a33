// An imported file has changed. Only what differs between its two versions is taken over, so that what the card
// has done, and what a person has changed on it, stays.
import { hasBegun, isComplete, isSettled, isSkipped } from '@shared/item';
import type { Item } from '@shared/model/item';
import type { Task } from '@shared/model/task';
import { isLimitCause } from '@shared/task-view';
import { clip, listed } from '@shared/text';
import { isSameItem, pairByTitle, pairByTitleOrId } from '../../formats/pairing';
import type { SourceRead } from '../events';
import {
  doneByPerson,
  dropped,
  freeId,
  openAgain,
  checkedAgain,
  listedAgain,
  toldOfChange,
  unskipped,
  demandIn,
  withItemsChanged,
  withoutOptional,
} from '../item-changes';
import { dropJobs, operationOf } from '../jobs';
import { withNotice, withoutNotices } from '../notices';
import { claimIn, isMerged, ownItems, sourceOf, update } from '../task';
import { enter } from '../transitions';
import { makerOf } from '../workflows/registry';

const FIELDS = ['title', 'body', 'verify', 'priority', 'parallel', 'kind', 'needsHuman', 'optional'] as const;

/** What an item asks for, whatever its number, its ticks and its layout. */
const demandOf = ({ id, title, body, verify }: Item): string => demandIn(`${title} ${body.replace(id, '')} ${verify}`);

function revised(task: Task, current: Item, was: Item, now: Item): Item {
  const changes = Object.fromEntries(FIELDS.flatMap((key) => (was[key] === now[key] ? [] : [[key, now[key]]])));
  const maker = makerOf(task, current);
  const item: Item = {
    ...listedAgain(current, maker),
    ...changes,
    ...('verify' in changes && { verifyWas: undefined }),
  };
  if (isComplete(now) && isComplete(item)) return item.verify === current.verify ? item : checkedAgain(item);
  if (isComplete(now) && !isComplete(was)) return doneByPerson(item);
  if (isComplete(was) && !isComplete(now)) return isComplete(item) ? openAgain(item) : item;
  if (demandOf(was) === demandOf(now) || isComplete(now)) return item;
  if (isSkipped(item)) return item.optional || isSameItem(was.title, now.title) ? item : unskipped(item, maker);
  if (isComplete(item)) return hasBegun(item) || item.mergedAt ? toldOfChange(openAgain(item)) : openAgain(item);
  if (!hasBegun(item) && item.approach === null) return item;
  return {
    ...toldOfChange(item),
    attempts: 0,
    step: maker,
    status: item.status === 'in_progress' ? item.status : 'pending',
  };
}

/** Once work has begun, an item that leaves the file is kept in view: the file may be half saved, or stashed. */
const remainsOf = ({ workspace }: Task, item: Item): Item[] =>
  item.mergedAt || hasBegun(item) || item.isSettledByPerson || (workspace && !isSettled(item)) ? [dropped(item)] : [];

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

  const inFile = new Set(after.map(cardItemOf));
  const followers = new Map<Item | undefined, Item[]>();
  let previous: Item | undefined;
  for (const item of current) {
    if (inFile.has(item)) previous = item;
    else
      followers.set(previous, [
        ...(followers.get(previous) ?? []),
        ...(known.has(item) ? remainsOf(task, item) : [item]),
      ]);
  }

  // An item keeps its id when the file renumbers it, since its worktree and its notes are named after that.
  const taken = new Set([...inFile, ...[...followers.values()].flat()].flatMap((item) => item?.id ?? []));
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

const isListed = ({ isDropped }: Item): boolean => !isDropped;

type Differences = Record<'added' | 'changed' | 'removed', string[]>;

function differences(allBefore: Item[], allAfter: Item[], file: SourceRead): Differences {
  // An item's text has the file's number for it, which need not be its id.
  const numbers = new Map([...file.before, ...file.after].map(({ body, id }) => [body, id]));
  const asks = (item: Item): string => demandOf({ ...item, id: numbers.get(item.body) ?? item.id });
  const [before, after] = [allBefore.filter(isListed), allAfter.filter(isListed)];
  const [old, kept] = [new Map(before.map((item) => [item.id, item])), new Set(after.map(({ id }) => id))];
  const differs = (was: Item | undefined, now: Item): boolean =>
    was !== undefined && (asks(was) !== asks(now) || was.status !== now.status);
  const namesOf = (items: Item[]): string[] => items.map(({ title }) => `“${clip(title, 40)}”`);
  return {
    added: namesOf(after.filter(({ id }) => !old.has(id))),
    changed: namesOf(after.filter((item) => differs(old.get(item.id), item))),
    removed: namesOf(before.filter(({ id }) => !kept.has(id))),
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
  const found = differences(ownItems(before), items, fact);
  const inWords = listed(found);
  const message = `${sourceOf(read)?.path} has changed, and the card follows it. Items ${inWords.join('; ')}.`;
  const changed = withItemsChanged(read, items);
  const told = inWords.length > 0 ? withNotice(changed, { kind: 'source-changed', message }) : changed;
  const task = found.added.length > 0 ? withSignoffPostponed(told) : told;
  const isProvenTooSoon = claimIn(task.phase) === 'agent' && !items.every(isSettled) && !operationOf(task);
  return isProvenTooSoon ? enter(dropJobs(task), { name: 'build' }) : task;
}
