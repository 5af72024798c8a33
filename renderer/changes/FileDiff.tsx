import { FileQuestionMark, X } from 'lucide-react';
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
import type { ChangedFile } from '@shared/views';
import { Button, IconButton } from '../ui/Button';
import { Empty } from '../ui/States';
import './diff.css';
import { highlight } from './highlight';
import type { Comment } from './review-draft';

const LINES_AT_A_TIME = 1000;

interface FileDiffProps {
  file: ChangedFile;
  patch: string | null;
  layout: 'unified' | 'split';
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

export function FileDiff({
  file: { path, lines, status },
  patch,
  layout,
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
  const widgets = own.map((comment) => [
    comment.key,
    <div key={comment.key} className="bg-well flex items-start gap-1 border-y p-2 font-sans text-[13px]">
      <textarea
        aria-label={`Comment on ${comment.line}`}
        placeholder="What should change here?"
        autoFocus={comment.text === ''}
        className="control field-sizing-content resize-none"
        defaultValue={comment.text}
        onChange={(event) =>
          onComments?.(comments.map((other) => (other === comment ? { ...comment, text: event.target.value } : other)))
        }
      />
      <IconButton
        label="Remove the comment"
        icon={X}
        onClick={() => onComments?.(comments.filter((other) => other !== comment))}
      />
    </div>,
  ]);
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
  const left = all.reduce((sum, { changes }) => sum + changes.length, 0) - limit;

  return (
    <div tabIndex={0} role="region" aria-label={`Changes in ${path}`} className="min-h-0 flex-1 overflow-y-auto">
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
