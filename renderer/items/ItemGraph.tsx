import { useMemo, type ReactNode } from 'react';
import type { Item } from '@shared/model/item';
import { graphRows, type GraphRow } from './graph-rows';
import { ItemIcon } from './ItemIcon';

const [HEIGHT, LANE_WIDTH, MAX_WIDTH] = [32, 14, 168];
const COLOURS = ['stroke-blue', 'stroke-orange', 'stroke-green', 'stroke-purple', 'stroke-red'];

interface GraphProps {
  items: Item[];
  openId: string | undefined;
  onOpen(id: string): void;
  details(item: Item): ReactNode;
}

/** As tall as its row, which grows when the item is opened. */
function Lanes({ row, spacing, width }: { row: GraphRow<Item>; spacing: number; width: number }): ReactNode {
  const { lane: own, startsLane, arriving, passing } = row;
  const x = (lane: number): number => 6 + lane * spacing;
  const colour = (lane: number): string | undefined => COLOURS[lane % COLOURS.length];
  const middle = HEIGHT / 2;
  return (
    <svg aria-hidden className="absolute inset-y-0 left-0 h-full! fill-none stroke-[1.5]" style={{ width }}>
      {passing.map((lane) => (
        <line key={lane} className={colour(lane)} x1={x(lane)} x2={x(lane)} y1={0} y2="100%" />
      ))}
      {arriving.map((lane) => (
        <path key={lane} className={colour(lane)} d={`M${x(lane)} 0Q${x(lane)} ${middle} ${x(own)} ${middle}`} />
      ))}
      {startsLane && <line className={colour(own)} x1={x(own)} x2={x(own)} y1={middle} y2="100%" />}
      <circle className={`fill-panel ${colour(own)}`} cx={x(own)} cy={middle} r={3.5} />
    </svg>
  );
}

/** Drawn like a history in git, one item a row, so that any number of them fit the pane. */
export function ItemGraph({ items, openId, onOpen, details }: GraphProps): ReactNode {
  const rows = useMemo(() => graphRows(items), [items]);
  if (items.every(({ dependsOn }) => dependsOn.length === 0))
    return <p className="text-muted">No item depends on another. They run in the order of the list.</p>;
  const lanes = Math.max(...rows.map(({ lane }) => lane)) + 1;
  const spacing = Math.min(LANE_WIDTH, MAX_WIDTH / lanes);
  const width = 12 + (lanes - 1) * spacing;

  return (
    <div role="group" aria-label="Dependency graph">
      {rows.map((row) => {
        const { id, title, status, dependsOn } = row.item;
        return (
          <div key={id} className="relative" style={{ paddingLeft: width + 4 }}>
            <Lanes {...{ row, spacing, width }} />
            <button
              type="button"
              aria-expanded={id === openId}
              title={dependsOn.length > 0 ? `${title}\nAfter ${dependsOn.join(', ')}` : title}
              className="hover:bg-hover flex w-full items-center gap-2 rounded-md px-3 text-left"
              style={{ height: HEIGHT }}
              onClick={() => onOpen(id === openId ? '' : id)}
            >
              <ItemIcon status={status} />
              <span className="text-muted max-w-24 shrink-0 truncate font-mono text-xs">{id}</span>
              <span className="truncate">{title}</span>
            </button>
            {id === openId && details(row.item)}
          </div>
        );
      })}
    </div>
  );
}
