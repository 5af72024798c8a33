import { diffWordsWithSpace } from 'diff';
import type { ChangeData, HunkData, RangeTokenNode } from 'react-diff-view';

/** Lines that differ in more words than this have been replaced, and marks would only be noise. */
const MAX_CHANGED_WORDS = 60;

type Changed = Exclude<ChangeData, { type: 'normal' }>;

/** The runs of removed and added lines. */
function blocksOf({ changes }: HunkData): Changed[][] {
  const blocks: Changed[][] = [[]];
  for (const change of changes) {
    if (change.type === 'normal') blocks.push([]);
    else blocks.at(-1)?.push(change);
  }
  return blocks;
}

/** `parts` make up the text of these lines. */
function rangesIn(lines: Changed[], parts: { value: string; isChanged: boolean }[]): RangeTokenNode[] {
  const ranges: RangeTokenNode[] = [];
  let [row, start] = [0, 0];
  for (const { value, isChanged } of parts) {
    for (const [index, piece] of value.split('\n').entries()) {
      if (index > 0) [row, start] = [row + 1, 0];
      // A line that is new from end to end is marked as such already. Among several lines, blanks alone pair up by chance.
      const isPart =
        piece.trim() === '' ? piece !== '' && lines.length === 1 : piece.trim() !== lines[row]?.content.trim();
      if (isChanged && isPart)
        ranges.push({ type: 'edit', lineNumber: lines[row]?.lineNumber ?? 0, start, length: piece.length });
      start += piece.length;
    }
  }
  return ranges;
}

function wordsIn(removed: Changed[], added: Changed[]): [RangeTokenNode[], RangeTokenNode[]] {
  const textOf = (lines: Changed[]): string => lines.map(({ content }) => content).join('\n');
  const parts = diffWordsWithSpace(textOf(removed), textOf(added), { maxEditLength: MAX_CHANGED_WORDS }) ?? [];
  return [
    rangesIn(
      removed,
      parts.flatMap(({ value, added: isNew, removed: isChanged }) => (isNew ? [] : { value, isChanged })),
    ),
    rangesIn(
      added,
      parts.flatMap(({ value, added: isChanged, removed: isGone }) => (isGone ? [] : { value, isChanged })),
    ),
  ];
}

/** The words that differ, in the old lines and in the new. The viewer's own marks go by letters, and cut words in two. */
export function changedWords(hunks: HunkData[]): [RangeTokenNode[], RangeTokenNode[]] {
  const marked = hunks.flatMap(blocksOf).flatMap((block) => {
    const { delete: removed = [], insert: added = [] } = Object.groupBy(block, ({ type }) => type);
    if (removed.length === 0 || added.length === 0) return [];
    return removed.length === added.length
      ? removed.map((line, at) => wordsIn([line], added.slice(at, at + 1)))
      : [wordsIn(removed, added)];
  });
  return [marked.flatMap(([old]) => old), marked.flatMap(([, fresh]) => fresh)];
}
