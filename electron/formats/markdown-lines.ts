// Gets the lines of a Markdown file ready for the parser. No line moves, so a position holds for the file itself.
import { plainText } from '@shared/escapes';
import { LIMITS } from '@shared/limits';
import { Refusal } from '@shared/refusal';

const MAX_NESTING = 32;
const TOO_DEEP = new RegExp(`^(?:\\s*(?:>|(?:[-*+]|\\d+[.)])\\s)){${MAX_NESTING}}|^\\s{${MAX_NESTING * 8},}[-*+\\d]`);
const HEREDOC = /<<-?\s?['"]?([A-Z][A-Z_]*)/;
const NUMBERED_BOX = /^\s*[-*+] \[.\]\*? \W{0,2}[A-Z]{0,3}\d/;

/** Mends what word processors, terminals and hurried typing do to lists. */
const mend = (line: string): string =>
  plainText(line)
    .replace(/[\u00a0\u2007\u202f\u3000]/g, ' ')
    .replace(/[\u200b\ufeff]/g, '')
    .replace(/^(\s*)[•◦▪‣·●○–—]\s*/, '$1- ')
    .replace(/^(\s*[-*+])(?=\[[ xX]\])/, '$1 ')
    .replace(/^(\s*)(?=\[[ xX]\] )/, '$1- ')
    .replace(
      /^(\s*(?:[-*+]|\d+[.)]) +)?([☐☑☒]) */,
      (_, bullet, box) => `${bullet ?? '- '}[${box === '☐' ? ' ' : 'x'}] `,
    );

function withoutFrontMatter(lines: string[]): string[] {
  const end = lines[0]?.trim() === '---' ? lines.findIndex((line, index) => index > 0 && line.trim() === '---') : -1;
  const isFrontMatter = end > 0 && /^[\w-]+:/.test(lines[1] ?? '');
  return isFrontMatter ? lines.map((line, index) => (index <= end ? '' : line)) : lines;
}

export function linesOf(markdown: string): string[] {
  const raw = markdown.split(/\r\n|\r|\n/);
  if (raw.filter((line) => line.trim()).length > LIMITS.documentLines)
    throw new Refusal(`It has more than ${LIMITS.documentLines.toLocaleString('en')} lines of text.`);
  const lines = withoutFrontMatter(raw.map((line) => (line.trim() ? mend(line) : '')));
  const deep = lines.findIndex((line) => line && TOO_DEEP.test(line.slice(0, 1000)) && !/^[-*\s]*$/.test(line));
  if (deep >= 0) throw new Refusal(`Line ${deep + 1} is nested more than ${MAX_NESTING} levels deep.`);
  return lines;
}

/** A command may hold a heredoc, such as the text of a pull request, whose headings and boxes are not the file's. */
export function withoutHeredocs(lines: string[]): string[] {
  const kept = [...lines];
  let open: { word: string | undefined; line: number } | null = null;
  for (const [index, line] of lines.entries()) {
    if (!line) continue;
    const opening = HEREDOC.exec(line);
    if (opening) open = { word: opening[1], line: index };
    else if (NUMBERED_BOX.test(line)) open = null;
    else if (open && open.word === /^\s*(\w+)[)"`\s]*$/.exec(line)?.[1]) {
      kept.fill('', open.line + 1, index);
      open = null;
    }
  }
  return kept;
}

/** The lines with their ends, for a change that leaves the rest of a file as it is. */
export const linesWithEnds = (markdown: string): string[] => markdown.split(/(?<=\n|\r(?!\n))/);
