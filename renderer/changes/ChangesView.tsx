import { useVirtualizer } from '@tanstack/react-virtual';
import { Diff as DiffIcon, MessageSquareWarning } from 'lucide-react';
import { useCallback, useEffect, useEffectEvent, useMemo, useRef, useState, type ReactNode } from 'react';
import type { Finding } from '@shared/model/proof';
import { totalSize } from '@shared/size';
import { count } from '@shared/text';
import type { ChangedFile, Changes } from '@shared/views';
import { useStored } from '../state/stored';
import { useView } from '../state/view';
import { Button, Segments } from '../ui/Button';
import { LineCounts } from '../ui/LineCounts';
import { Empty } from '../ui/States';
import { usePaneKeys } from '../ui/use-keys';
import { LINES_AT_A_TIME, type Unfolded } from './FileDiff';
import { bodyHeight, FileSection, HEADER_HEIGHT } from './FileSection';
import { FileTree } from './FileTree';
import type { Commenting, FindingWish } from './LineComments';
import { versionOf } from './file-facts';
import { inTreeOrder } from './tree-rows';

const FOLDED: Unfolded = { limit: LINES_AT_A_TIME };
const NO_FINDINGS: Finding[] = [];

interface ChangesViewProps {
  id: string;
  changes: Changes;
  findings?: Finding[] | undefined;
  commenting?: Commenting | undefined;
  /** The files can be marked as viewed. */
  isReview?: boolean;
  /** Controls for its toolbar. */
  tools?: ReactNode;
  /** A request to go to a file. Each is a new object. */
  goTo?: { path: string } | undefined;
}

/** All the changed files in one scroll. Only those in view are read and drawn, so a thousand cost no more than ten. */
export function ChangesView({
  id,
  changes,
  findings = NO_FINDINGS,
  commenting,
  isReview,
  tools,
  goTo,
}: ChangesViewProps): ReactNode {
  const files = useMemo(() => changes.files.toSorted(inTreeOrder), [changes.files]);
  const [layout, setLayout] = useStored<'unified' | 'split'>('diff-layout');
  const [viewedVersions, setViewedVersions] = useStored<Record<string, string>>(`viewed:${id}`);
  const [currentPath, setCurrentPath] = useState<string>();
  const [opened, setOpened] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [unfolded, setUnfolded] = useState<ReadonlyMap<string, Unfolded>>(new Map());
  const [wish, setWish] = useState<FindingWish>();
  const isWhole = useView((state) => state.isReviewing);

  const isViewed = (file: ChangedFile): boolean => isReview === true && viewedVersions?.[file.path] === versionOf(file);
  // What was chosen for one version of a file says nothing about the next.
  const stateKey = (file: ChangedFile): string => `${file.path} ${file.before?.blob} ${versionOf(file)}`;
  const isOpen = (file: ChangedFile): boolean => opened.get(stateKey(file)) ?? !isViewed(file);
  const current = Math.max(
    0,
    files.findIndex(({ path }) => path === currentPath),
  );

  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: files.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => files[index]?.path ?? index, [files]),
    estimateSize: (index) => HEADER_HEIGHT + (files[index] && isOpen(files[index]) ? bodyHeight(files[index]) : 0),
    overscan: 2,
  });
  // A file that grows or folds while it is being read must not move the view. One that is wholly above it must.
  list.shouldAdjustScrollPositionOnItemSizeChange = ({ end }) => end <= (list.scrollOffset ?? 0);
  useEffect(() => void (isWhole && scroller.current?.focus()), [isWhole]);

  function setOpen(file: ChangedFile, next: boolean): void {
    setOpened(new Map(opened).set(stateKey(file), next));
    // Folding a file from halfway down would otherwise skip those after it.
    const start = list.getVirtualItems().find(({ key }) => key === file.path)?.start;
    if (!next && start !== undefined && start < (list.scrollOffset ?? 0)) list.scrollToOffset(start);
  }

  function show(index: number): void {
    const file = files[index];
    if (!file) return;
    setCurrentPath(file.path);
    setWish(undefined);
    list.scrollToIndex(index, { align: 'start' });
  }
  function showPath(path: string | null): void {
    const index = files.findIndex((file) => file.path === path);
    if (files[index]) setOpen(files[index], true);
    show(index);
  }
  const onGoTo = useEffectEvent(showPath);
  useEffect(() => goTo && onGoTo(goTo.path), [goTo]);

  /** Once the user has scrolled the current file out of view, it is the one at the top. */
  function followScroll(): void {
    const { startIndex = 0, endIndex = 0 } = list.range ?? {};
    if (current < startIndex || current > endIndex) setCurrentPath(files[startIndex]?.path);
  }

  function setViewed(file: ChangedFile, next: boolean): void {
    const { [file.path]: _was, ...others } = viewedVersions ?? {};
    setViewedVersions(next ? { ...others, [file.path]: versionOf(file) } : others);
    setOpen(file, !next);
  }
  function toggleViewed(): void {
    const file = files[current];
    if (!file || !isReview) return;
    setViewed(file, !isViewed(file));
    if (!isViewed(file)) show(current + 1);
  }

  const placed = useMemo(
    () =>
      findings.length === 0
        ? []
        : files.flatMap(({ path }) =>
            findings.filter((each) => each.path === path).sort((a, b) => (a.line ?? 0) - (b.line ?? 0)),
          ),
    [files, findings],
  );
  function showFinding(step: 1 | -1): void {
    const at = wish ? placed.indexOf(wish.finding) : -1;
    const finding = placed.at(at < 0 ? Math.min(0, step) : (at + step) % placed.length);
    const file = files.find(({ path }) => path === finding?.path);
    if (!finding || !file) return;
    // A file that is drawn brings the finding into view itself, and a second scroll would undo that.
    if (!list.getVirtualIndexes().includes(files.indexOf(file)))
      list.scrollToOffset(list.getOffsetForIndex(files.indexOf(file), 'start')?.[0] ?? 0);
    setOpen(file, true);
    setCurrentPath(file.path);
    setWish({ finding });
  }
  usePaneKeys({
    j: () => show(current + 1),
    k: () => show(current - 1),
    n: () => showFinding(1),
    p: () => showFinding(-1),
    v: toggleViewed,
  });

  const viewed = files.filter(isViewed).map(({ path }) => path);
  return (
    <div className="-mt-px flex min-h-0 min-w-0 flex-1 flex-col border-t">
      <div className="flex h-9 shrink-0 items-center gap-2 border-b px-2.5 text-xs whitespace-nowrap">
        <span className="label">{count(files.length, 'file')}</span> <LineCounts {...totalSize(files)} />
        <span className="text-muted mr-auto truncate">{viewed.length > 0 && `${viewed.length} viewed`}</span>
        {placed.length > 0 && (
          <Button small look="quiet" icon={MessageSquareWarning} title="Next finding: N" onClick={() => showFinding(1)}>
            {count(placed.length, 'finding')}
          </Button>
        )}
        {tools}
        <Segments
          label="Diff layout"
          value={layout ?? 'unified'}
          options={{ unified: 'Unified', split: 'Split' }}
          onChange={setLayout}
        />
      </div>
      <div className="flex min-h-0 flex-1">
        {files.length > 0 && (
          <div className="flex w-[22%] max-w-64 min-w-32 flex-col border-r">
            <FileTree
              files={files}
              current={files[current]?.path}
              remarked={placed.flatMap(({ path }) => path ?? [])}
              viewed={new Set(viewed)}
              onChoose={showPath}
            />
          </div>
        )}
        <div
          ref={scroller}
          tabIndex={0}
          role="region"
          aria-label="Diff"
          className="min-w-0 flex-1 overflow-y-auto outline-none [overflow-anchor:none]"
          onScrollEnd={followScroll}
        >
          {files.length === 0 && <Empty icon={DiffIcon} title="No changes" />}
          <div className="relative" style={{ height: list.getTotalSize() }}>
            {list.getVirtualItems().map(({ key, index, start }) => {
              const file = files[index] as ChangedFile;
              return (
                <div
                  key={key}
                  ref={list.measureElement}
                  data-index={index}
                  className="absolute inset-x-0"
                  style={{ top: start }}
                  onPointerDown={() => setCurrentPath(file.path)}
                >
                  <FileSection
                    id={id}
                    file={file}
                    range={{ from: changes.from, to: changes.to }}
                    layout={layout ?? 'unified'}
                    findings={placed.filter(({ path }) => path === file.path)}
                    wish={wish}
                    commenting={commenting}
                    unfolded={unfolded.get(stateKey(file)) ?? FOLDED}
                    unfold={(next) => setUnfolded(new Map(unfolded).set(stateKey(file), next))}
                    isCurrent={index === current}
                    isOpen={isOpen(file)}
                    setOpen={(next) => setOpen(file, next)}
                    viewed={isReview ? { isViewed: isViewed(file), set: (next) => setViewed(file, next) } : undefined}
                  />
                </div>
              );
            })}
          </div>
        </div>
      </div>
    </div>
  );
}
