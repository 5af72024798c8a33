import { FileDiff as DiffIcon } from 'lucide-react';
import { useMemo, useState, type ComponentProps, type ReactNode } from 'react';
import { count } from '@shared/text';
import type { Changes } from '@shared/views';
import { useStored } from '../state/stored';
import { useRequest } from '../state/use-request';
import { Segments } from '../ui/Button';
import { Await, Empty } from '../ui/States';
import { FileDiff } from './FileDiff';
import { FileTree } from './FileTree';
import { inTreeOrder } from './tree-rows';

type ChangesViewProps = { id: string; changes: Changes } & Pick<
  ComponentProps<typeof FileDiff>,
  'findings' | 'comments' | 'onComments'
>;

const LineCounts = ({ added, removed }: { added: number; removed: number }): ReactNode => (
  <span className="shrink-0 font-normal tabular-nums">
    <span className="text-green">+{added.toLocaleString('en')}</span>{' '}
    <span className="text-red">−{removed.toLocaleString('en')}</span>
  </span>
);

/** The changed files, and the diff of one at a time, so that a thousand cost no more than one. */
export function ChangesView({ id, changes, ...commenting }: ChangesViewProps): ReactNode {
  const { from, to } = changes;
  const files = useMemo(() => changes.files.toSorted(inTreeOrder), [changes.files]);
  const [chosen, choose] = useState<string | null>(null);
  const [layout, setLayout] = useStored<'unified' | 'split'>('diff-layout');
  const remarked = (commenting.findings ?? []).flatMap(({ path }) => path ?? []);
  const file =
    files.find(({ path }) => path === chosen) ?? files.find(({ path }) => remarked.includes(path)) ?? files[0];
  const paths = file && (file.oldPath ? [file.path, file.oldPath] : [file.path]);
  const patch = useRequest('changes.patch', paths ? { id, from, to, paths } : null, {
    subject: file && `${id} ${file.path}`,
  });
  if (!file) return <Empty icon={DiffIcon} title="No changes" />;
  const total = (kind: 'added' | 'removed'): number => files.reduce((sum, { lines }) => sum + (lines?.[kind] ?? 0), 0);

  return (
    <div className="flex min-h-48 flex-1 border-t">
      <div className="flex w-[26%] max-w-72 min-w-36 flex-col border-r">
        <p className="label flex h-9 shrink-0 items-center justify-between gap-1 border-b px-2.5 whitespace-nowrap">
          <span className="truncate">{count(files.length, 'file')}</span>{' '}
          <LineCounts added={total('added')} removed={total('removed')} />
        </p>
        <FileTree files={files} current={file.path} remarked={remarked} onChoose={choose} />
      </div>
      <div className="flex min-w-0 flex-1 flex-col">
        <div className="flex h-9 shrink-0 items-center gap-2 border-b px-2.5 text-xs">
          <h3 className="mr-auto truncate font-mono" title={file.path}>
            {file.oldPath ? `${file.oldPath} → ${file.path}` : file.path}
          </h3>
          {file.lines && <LineCounts {...file.lines} />}
          <Segments
            label="Diff layout"
            value={layout ?? 'unified'}
            options={{ unified: 'Unified', split: 'Split' }}
            onChange={setLayout}
          />
        </div>
        <Await request={patch}>
          {(text) => <FileDiff key={file.path} file={file} patch={text} layout={layout ?? 'unified'} {...commenting} />}
        </Await>
      </div>
    </div>
  );
}
