import { ChevronRight } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import type { ChangedFile } from '@shared/views';
import { VirtualList } from '../ui/VirtualList';

interface Row {
  path: string;
  name: string;
  depth: number;
  file?: ChangedFile;
}

const MARKS = {
  added: ['A', 'text-green'],
  modified: ['M', 'text-blue'],
  deleted: ['D', 'text-red'],
  renamed: ['R', 'text-purple'],
} as const;

const names = new Intl.Collator('en', { numeric: true });

/** As a file manager has them: folders first, and `2.txt` before `10.txt`. */
export function inTreeOrder(a: ChangedFile, b: ChangedFile): number {
  const [left, right] = [a.path.split('/'), b.path.split('/')];
  const depth = left.findIndex((name, index) => name !== right[index]);
  const [one = '', other = ''] = [left[depth], right[depth]];
  const foldersFirst = Number(depth === left.length - 1) - Number(depth === right.length - 1);
  return foldersFirst || names.compare(one, other) || (one < other ? -1 : 1);
}

/** The visible rows of the tree. The files come in tree order, so each folder's are together. */
function rowsOf(files: ChangedFile[], closed: ReadonlySet<string>): Row[] {
  const seen = new Set<string>();
  return files.flatMap((file) => {
    const rows: Row[] = [];
    let path = '';
    for (const [depth, name] of file.path.split('/').entries()) {
      if (path + name === file.path) return [...rows, { path: file.path, name, depth, file }];
      path += `${name}/`;
      if (!seen.has(path)) rows.push({ path, name, depth });
      seen.add(path);
      if (closed.has(path)) break;
    }
    return rows;
  });
}

const pathOf = ({ path }: Row): string => path;

export function FileTree({
  files,
  current,
  onChoose,
}: {
  files: ChangedFile[];
  current: string;
  onChoose(path: string): void;
}): ReactNode {
  const [closed, setClosed] = useState<ReadonlySet<string>>(new Set());
  const rows = useMemo(() => rowsOf(files, closed), [files, closed]);
  const toggle = (path: string): void => setClosed(closed.symmetricDifference(new Set([path])));

  return (
    <VirtualList label="Changed files" items={rows} keyOf={pathOf} rowHeight={24} className="py-1">
      {({ path, name, depth, file }) => (
        <button
          type="button"
          title={path}
          aria-current={path === current}
          aria-expanded={file ? undefined : !closed.has(path)}
          className="hover:bg-hover aria-[current=true]:bg-accent/10 flex h-6 w-full items-center gap-1.5 pr-2 text-left text-xs"
          style={{ paddingLeft: 10 + Math.min(depth, 8) * 10 }}
          onClick={() => (file ? onChoose(path) : toggle(path))}
        >
          {file ? (
            <span
              role="img"
              aria-label={file.status}
              className={`w-3.5 shrink-0 text-center font-mono text-[11px] font-bold ${MARKS[file.status][1]}`}
            >
              {MARKS[file.status][0]}
            </span>
          ) : (
            <ChevronRight aria-hidden className={`text-muted ${closed.has(path) ? '' : 'rotate-90'}`} />
          )}
          <span className={`truncate ${file ? '' : 'text-muted'}`}>{name}</span>
        </button>
      )}
    </VirtualList>
  );
}
