import type { ListItem, Nodes } from 'mdast';
import { toString } from 'mdast-util-to-string';
import remarkParse from 'remark-parse';
import { unified } from 'unified';
import { plainText } from '@shared/escapes';
import { Refusal } from '@shared/refusal';
import { oneLine } from '@shared/text';

export interface Heading {
  text: string;
  depth: number;
  /** Its own Markdown, up to the next heading of any depth, without code blocks and HTML. */
  body: string;
  parents: Heading[];
}

export interface Entry {
  /** Its first line as plain text, without the checkbox. */
  text: string;
  checked: boolean | null;
  struck: boolean;
  ordered: boolean;
  /** The entry that it is nested in. */
  parent: Entry | null;
  /** The headings above it, outermost first. */
  headings: Heading[];
  /** Its first and last line in the source, from 0. */
  line: number;
  lastLine: number;
}

/** The headings and list entries of a Markdown document. Code blocks and comments hold neither. */
export interface Outline {
  lines: string[];
  headings: Heading[];
  entries: Entry[];
}

const MAX_NESTING = 32;
const CHECKBOX = /^\[\s*([xX✓✔~/!?>-]?)\s*\](?!\()\s*/;
const parser = unified().use(remarkParse);

/** Mends what word processors, terminals and hurried typing do to lists, without moving any line. */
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

/** The parser takes quadratic time, or overflows the stack, on absurd nesting. */
function requireShallow(lines: string[]): void {
  const tooDeep = new RegExp(`^(?:\\s*(?:>|(?:[-*+]|\\d+[.)])\\s)){${MAX_NESTING}}|^\\s{${MAX_NESTING * 8},}[-*+\\d]`);
  const index = lines.findIndex((line) => tooDeep.test(line.slice(0, 1000)) && !/^[-*\s]*$/.test(line));
  if (index >= 0) throw new Refusal(`Line ${index + 1} is nested more than ${MAX_NESTING} levels deep.`);
}

function toEntry(node: ListItem, place: Pick<Entry, 'ordered' | 'parent' | 'headings'>): Entry {
  const first = toString(node.children[0]).split('\n')[0] ?? '';
  const box = node.children[0]?.type === 'paragraph' ? CHECKBOX.exec(first) : null;
  const text = oneLine(first.slice(box?.[0].length ?? 0));
  return {
    ...place,
    text: text.replaceAll('~~', ''),
    checked: box ? /[xX✓✔]/.test(box[1] ?? '') : null,
    struck: text.startsWith('~~'),
    line: (node.position?.start.line ?? 1) - 1,
    lastLine: (node.position?.end.line ?? 1) - 1,
  };
}

function linesOf(markdown: string): string[] {
  const lines = withoutFrontMatter(markdown.split(/\r\n|\r|\n/).map(mend));
  requireShallow(lines);
  return lines;
}

/** Inline parsing of very long lines is slow, and only their start matters here. */
const startOf = (line: string): string => line.slice(0, 2000);

export function outline(markdown: string): Outline {
  const lines = linesOf(markdown);
  const result: Outline = { lines, headings: [], entries: [] };
  let above: Heading[] = [];

  function visit(node: Nodes, parent: Entry | null): void {
    if (node.type !== 'list') return;
    for (const item of node.children) {
      const entry = toEntry(item, { ordered: node.ordered === true, parent, headings: above });
      result.entries.push(entry);
      for (const child of item.children) visit(child, entry);
    }
  }

  const lineStarts = lines.map(startOf);
  for (const node of parser.parse(lineStarts.join('\n')).children) {
    if (node.type === 'heading') {
      const parents = above.filter(({ depth }) => depth < node.depth);
      const heading = { text: oneLine(toString(node)), depth: node.depth, body: '', parents };
      result.headings.push(heading);
      above = [...parents, heading];
      continue;
    }
    const current = above.at(-1);
    if (current && node.position && node.type !== 'code' && node.type !== 'html') {
      const block = lineStarts.slice(node.position.start.line - 1, node.position.end.line).join('\n');
      current.body += `${block}\n\n`;
    }
    visit(node, null);
  }
  return result;
}

/** A code span, with its line from 1 and the rest of that line. */
interface CodeSpan {
  text: string;
  line: number;
  before: string;
  after: string;
}

/** The code spans that a reader sees, as far as each keeps to one line. */
export function codeSpans(markdown: string): CodeSpan[] {
  const lines = linesOf(markdown);
  function spansIn(node: Nodes): CodeSpan[] {
    if (node.type !== 'inlineCode') return 'children' in node ? node.children.flatMap(spansIn) : [];
    const { start, end } = node.position ?? {};
    if (!start || start.line !== end?.line) return [];
    const source = lines[start.line - 1] ?? '';
    const [before, after] = [source.slice(0, start.column - 1), source.slice(end.column - 1)];
    return [{ text: node.value, line: start.line, before, after }];
  }
  return spansIn(parser.parse(lines.map(startOf).join('\n')));
}

export function hasAncestor(entry: Entry, test: (ancestor: Entry) => boolean): boolean {
  return entry.parent !== null && (test(entry.parent) || hasAncestor(entry.parent, test));
}

/** The checkboxes that are not part of another. */
export const topBoxes = ({ entries }: Outline): Entry[] =>
  entries.filter((entry) => entry.checked !== null && !hasAncestor(entry, ({ checked }) => checked !== null));
