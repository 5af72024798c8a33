import { LIMITS } from '@shared/limits';
import type { VerifyLine } from '@shared/model/plan';
import { inlineTokens, outline } from './outline';

const LABEL = /(?:^[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?(?:\[.\]\s+)?|[.;—–-]\s+)[*_`]*verify[*_`]*\s*:[*_`]*\s*$/i;
const LABEL_CHARS = 120;

/** The code span with which a line ends, if that comes right after the label. */
function commandIn(line: string): string | null {
  const [last, beforeLast] = inlineTokens(line.trim()).toReversed();
  const span = last?.content.trim() === '.' ? beforeLast : last;
  const command = span?.type === 'code_inline' ? span.content.trim() : '';
  if (!span || !command) return null;
  const start = line.lastIndexOf(span.markup, line.lastIndexOf(command) - 1);
  return LABEL.test(line.slice(Math.max(0, start - LABEL_CHARS), start)) ? command : null;
}

/** The `Verify:` lines of a plan whose whole value is one code span. Any other is prose, and is never run. */
export const verifyLines = (markdown: string): VerifyLine[] =>
  outline(markdown)
    .prose.flatMap((text, index) => (/verify[*_`]{0,3} ?:/i.test(text) ? { text, line: index + 1 } : []))
    .slice(0, LIMITS.items)
    .flatMap(({ text, line }) => {
      const command = commandIn(text);
      return command ? { line, command } : [];
    });
