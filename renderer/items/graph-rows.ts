import type { Item } from '@shared/model/item';

type Node = Pick<Item, 'id' | 'dependsOn'>;

/** A row of the graph. An item that others wait for has a line of its own, a lane, down to the last of them. */
export interface GraphRow<T> {
  item: T;
  /** The lane in which its dot is. */
  lane: number;
  startsLane: boolean;
  /** The lanes that lead to it, and those that go on past it. */
  arriving: number[];
  passing: number[];
}

/** The list's order, but with each item after all that it depends on. */
function inOrder<T extends Node>(items: T[]): T[] {
  const byId = new Map(items.map((item) => [item.id, item]));
  const [seen, ordered] = [new Set<T>(), [] as T[]];
  function visit(item: T | undefined): void {
    if (!item || seen.has(item)) return;
    seen.add(item);
    for (const id of item.dependsOn) visit(byId.get(id));
    ordered.push(item);
  }
  items.forEach(visit);
  return ordered;
}

export function graphRows<T extends Node>(items: T[]): GraphRow<T>[] {
  const ordered = inOrder(items);
  const lastToWait = new Map(ordered.flatMap((item) => item.dependsOn.map((id) => [id, item])));
  let lanes: (string | null)[] = [];
  const lanesWith = (test: (id: string) => boolean): number[] =>
    lanes.flatMap((id, lane) => (id !== null && test(id) ? lane : []));
  return ordered.map((item) => {
    const arriving = lanesWith((id) => item.dependsOn.includes(id));
    lanes = lanes.map((id) => (id !== null && lastToWait.get(id) === item ? null : id));
    const passing = lanesWith(() => true);
    const lane = arriving.find((each) => lanes[each] === null) ?? [...lanes, null].indexOf(null);
    const startsLane = lastToWait.has(item.id);
    if (startsLane) lanes[lane] = item.id;
    return { item, lane, startsLane, arriving, passing };
  });
}
