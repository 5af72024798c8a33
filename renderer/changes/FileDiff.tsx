import { FileQuestionMark } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import {
  Decoration,
  Diff,
  getChangeKey,
  Hunk,
  parseDiff,
  type ChangeData,
  type HunkData,
  type RenderGutter,
} from 'react-diff-view';
import 'react-diff-view/style/index.css';
import type { Finding } from '@shared/model/proof';
import type { ChangedFile } from '@shared/views';
import { Button } from '../ui/Button';
import { Empty } from '../ui/States';
import './diff.css';
import { CommentBox, Findings } from './LineComments';
import { highlight } from './highlight';
import type { Comment } from './review-draft';

const LINES_AT_A_TIME = 1000;

interface FileDiffProps {
  file: ChangedFile;
  patch: string | null;
  layout: 'unified' | 'split';
  findings?: Finding[] | undefined;
  comments?: Comment[];
  onComments?(comments: Comment[]): void;
}

function firstLines(hunks: HunkData[], limit: number): HunkData[] {
  let room = limit;
  return hunks.flatMap((hunk) => {
    const changes = hunk.changes.slice(0, Math.max(0, room));
    room -= hunk.changes.length;
    return changes.length > 0 ? [{ ...hunk, changes }] : [];
  });
}

const lineOf = (change: ChangeData): string =>
  change.type === 'normal'
    ? `line ${change.newLineNumber}`
    : `${change.type === 'delete' ? 'removed ' : ''}line ${change.lineNumber}`;

function newLineOf(change: ChangeData): number | undefined {
  if (change.type === 'normal') return change.newLineNumber;
  return change.type === 'insert' ? change.lineNumber : undefined;
}

export function FileDiff({
  file: { path, lines, status },
  patch,
  layout,
  findings = [],
  comments = [],
  onComments,
}: FileDiffProps): ReactNode {
  const [limit, setLimit] = useState(LINES_AT_A_TIME);
  const all = useMemo(() => parseDiff(patch ?? '').flatMap(({ hunks }) => hunks), [patch]);
  const hunks = useMemo(() => firstLines(all, limit), [all, limit]);
  const tokens = useMemo(() => highlight(hunks, path), [hunks, path]);
  if (patch === null)
    return (
      <Empty icon={FileQuestionMark} title="Too large to show">
        Open the worktree to look at this file.
      </Empty>
    );
  if (hunks.length === 0) {
    return (
      <Empty
        icon={FileQuestionMark}
        title={!lines ? 'A binary file' : status === 'renamed' ? 'Renamed, with no changes' : 'No lines have changed'}
      />
    );
  }

  const own = comments.filter((comment) => comment.path === path);
  const remarks = findings.filter((finding) => finding.path === path);
  const changes = hunks.flatMap((hunk) => hunk.changes);
  const widgets = changes.flatMap((change) => {
    const key = getChangeKey(change);
    const here = remarks.filter(({ line }) => line === newLineOf(change));
    const comment = own.find((each) => each.key === key);
    if (here.length === 0 && !comment) return [];
    const replace = (next: Comment[]): void =>
      onComments?.(comments.flatMap((other) => (other === comment ? next : other)));
    const widget = (
      <>
        <Findings findings={here} />
        {comment && (
          <CommentBox
            comment={comment}
            onChange={(text) => replace([{ ...comment, text }])}
            onRemove={() => replace([])}
          />
        )}
      </>
    );
    return [[key, widget]];
  });
  const elsewhere = remarks.filter(({ line }) => !changes.some((change) => line === newLineOf(change)));
  const renderGutter: RenderGutter = ({ change, side, renderDefault }) => {
    const key = getChangeKey(change);
    if (!onComments || side !== (change.type === 'delete' ? 'old' : 'new')) return renderDefault();
    const add = (): void => {
      if (own.some((comment) => comment.key === key)) return;
      onComments([...comments, { path, key, line: lineOf(change), code: change.content, text: '' }]);
    };
    return (
      <button
        type="button"
        title="Comment on this line"
        aria-label={`Add a comment on ${lineOf(change)}`}
        className="hover:bg-solid w-full cursor-pointer rounded-sm text-right hover:text-white"
        onClick={add}
      >
        {renderDefault()}
      </button>
    );
  };
  const left = all.reduce((sum, hunk) => sum + hunk.changes.length, 0) - limit;

  return (
    <div tabIndex={0} role="region" aria-label={`Changes in ${path}`} className="min-h-0 flex-1 overflow-y-auto">
      <Findings findings={elsewhere} />
      <Diff
        viewType={layout}
        diffType={status === 'added' ? 'add' : status === 'deleted' ? 'delete' : 'modify'}
        hunks={hunks}
        tokens={tokens}
        widgets={Object.fromEntries(widgets)}
        renderGutter={renderGutter}
      >
        {(shown) =>
          shown.flatMap((hunk) => [
            <Decoration key={`${hunk.content} head`}>
              <div className="bg-well text-muted truncate px-2 font-mono">{hunk.content}</div>
            </Decoration>,
            <Hunk key={hunk.content} hunk={hunk} />,
          ])
        }
      </Diff>
      {left > 0 && (
        <Button className="m-3" onClick={() => setLimit(limit + LINES_AT_A_TIME)}>
          Show more ({left.toLocaleString('en')} lines left)
        </Button>
      )}
    </div>
  );
}
