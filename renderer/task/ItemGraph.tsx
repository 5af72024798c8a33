import type { ReactNode } from 'react';
import type { Item } from '@shared/model/item';
import { ItemIcon } from './ItemIcon';

const [WIDTH, HEIGHT, GAP_X, GAP_Y] = [168, 32, 12, 28];

/** Rows of items, each below everything that it depends on. */
function layersOf(items: Item[]): Item[][] {
  const placed = new Set<string>();
  const layers: Item[][] = [];
  for (let rest = items; rest.length > 0; rest = rest.filter(({ id }) => !placed.has(id))) {
    const ready = rest.filter(({ dependsOn }) => dependsOn.every((id) => placed.has(id)));
    // Items that wait for each other, or for one that is missing, share the last row.
    const layer = ready.length > 0 ? ready : rest;
    for (const { id } of layer) placed.add(id);
    layers.push(layer);
  }
  return layers;
}

export function ItemGraph({ items }: { items: Item[] }): ReactNode {
  if (items.every(({ dependsOn }) => dependsOn.length === 0))
    return <p className="text-muted">No item depends on another. They run in the order of the list.</p>;
  const layers = layersOf(items);
  const widest = Math.max(...layers.map(({ length }) => length));
  const positions = new Map<string, { left: number; top: number }>();
  for (const [row, layer] of layers.entries()) {
    const indent = (widest - layer.length) / 2;
    for (const [index, { id }] of layer.entries())
      positions.set(id, { left: (indent + index) * (WIDTH + GAP_X), top: row * (HEIGHT + GAP_Y) });
  }
  const size = { width: widest * (WIDTH + GAP_X) - GAP_X, height: layers.length * (HEIGHT + GAP_Y) - GAP_Y };

  function edge(fromId: string, toId: string): ReactNode {
    const [from, to] = [positions.get(fromId), positions.get(toId)];
    if (!from || !to) return null;
    const [x1, y1, x2, y2] = [from.left + WIDTH / 2, from.top + HEIGHT, to.left + WIDTH / 2, to.top];
    return <path key={`${fromId} ${toId}`} d={`M${x1} ${y1}C${x1} ${y1 + 18} ${x2} ${y2 - 18} ${x2} ${y2}`} />;
  }

  return (
    <div role="group" aria-label="Dependency graph" tabIndex={0} className="overflow-x-auto py-2">
      <div className="relative mx-auto" style={size}>
        <svg aria-hidden {...size} className="stroke-edge absolute fill-none stroke-[1.5]">
          {items.flatMap(({ id, dependsOn }) => dependsOn.map((other) => edge(other, id)))}
        </svg>
        {items.map(({ id, title, status }) => (
          <div
            key={id}
            title={`${id}: ${title}`}
            className="bg-panel border-edge absolute flex items-center gap-1.5 rounded-md border px-2 text-xs"
            style={{ ...positions.get(id), width: WIDTH, height: HEIGHT }}
          >
            <ItemIcon status={status} />
            <span className="truncate">{title}</span>
          </div>
        ))}
      </div>
    </div>
  );
}
