import type { VerifyLine } from '@shared/model/plan';
import { codeSpans } from './outline';

const LABEL = /(?:^[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?(?:\[.\]\s+)?|[.;—–-]\s+)[*_`]*verify[*_`]*\s*:[*_`]*\s*$/i;

/** The `Verify:` lines of a plan whose whole value is one code span. Any other is prose, and is never run. */
export const verifyLines = (markdown: string): VerifyLine[] =>
  codeSpans(markdown)
    .filter(({ before, after, text }) => LABEL.test(before) && /^\.?\s*$/.test(after) && text.trim() !== '')
    .map(({ line, text }) => ({ line, command: text.trim() }));
