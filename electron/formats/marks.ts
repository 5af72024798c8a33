// Marks an item of a Markdown document as done or as open, in the way that the document itself does.
import type { Outline, Span } from './outline';
import { DONE_MARK, DONE_TAG, STATUS_LINE, statusLineIn } from './plan-words';

export const withBox = (line: string, isDone: boolean): string =>
  line.replace(/\[[^\]]?\]|[☐☑☒]/, (box) => {
    if (box.length === 1) return isDone ? '☑' : '☐';
    return isDone ? '[x]' : '[ ]';
  });

export const withoutDoneMarks = (title: string): string =>
  title.replace(DONE_TAG, '').replace('[ ]', '').replace(DONE_MARK, '').trim();

/** For an item that need not have a box, such as a heading. It changes `lines`, which have their ends. */
export function markSection(lines: string[], span: Span, document: Outline, isDone: boolean): void {
  const status = statusLineIn(span, document);
  const at = status < 0 ? span.line : status;
  const line = lines[at] ?? '';
  const text = line.trimEnd();
  const marked = (): string => {
    if (status >= 0) return text.replace(STATUS_LINE, (_, label) => label + (isDone ? 'Complete' : 'Not started'));
    if (/\[[ xX]\]/.test(text)) return text.replace(/\[[ xX]\]/, isDone ? '[x]' : '[ ]');
    return isDone ? `${text} [x]` : text.replace(DONE_TAG, '').replace(DONE_MARK, '').trimEnd();
  };
  lines[at] = marked() + line.slice(text.length);
}
