// markdown-it, since it takes time in proportion to a file's size. The window's parser, remark, does not on long lists.
import MarkdownIt, { type Token } from 'markdown-it';
import { oneLine } from '@shared/text';
import { linesOf, withoutHeredocs } from './markdown-lines';

/** The lines from `line` up to `end`, counted from 0. */
export interface Span {
  line: number;
  end: number;
}

/** Its span reaches to the next heading of any depth. */
export interface Heading extends Span {
  text: string;
  depth: number;
  parents: Heading[];
  /** The lists' outer entries, and the tables, that stand right under it. */
  entries: Entry[];
  tables: Table[];
}

export interface Entry extends Span {
  /** Its first line as plain text, without the checkbox. */
  text: string;
  checked: boolean | null;
  /** Its box has a star, as in `[ ]*`. */
  starred: boolean;
  struck: boolean;
  ordered: boolean;
  /** The entry that it is nested in. */
  parent: Entry | null;
  /** The headings above it, outermost first. */
  headings: Heading[];
}

/** The first row is the header. Its cells are Markdown. */
export interface Table {
  line: number;
  rows: string[][];
}

/** The headings and list entries of a Markdown document. Code blocks and comments hold neither. */
export interface Outline {
  lines: string[];
  /** The same, but blank where a reader sees no running text: in code, comments, headings and tables. */
  prose: string[];
  headings: Heading[];
  entries: Entry[];
}

const CHECKBOX = /^\[\s*([xX✓✔~/!?>-]?)\s*\](?!\()(\\?\*(?=\s))?\s*/;
/** Only the start of a line matters to the structure, and of a title to the reader. */
const [LINE_CHARS, TITLE_CHARS] = [2000, 500];

const blocks = new MarkdownIt({ html: true }).disable(['inline', 'reference']);
// A quote holds no items, so each of its lines is taken as plain text. The library's own rule can take quadratic time.
blocks.block.ruler.at(
  'blockquote',
  (state, line, _, isOnlyAsking) => {
    if (state.src[(state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0)] !== '>') return false;
    if (!isOnlyAsking) state.push('quoted_line', '', 0).map = [line, (state.line = line + 1)];
    return true;
  },
  { alt: ['paragraph', 'blockquote', 'list'] },
);
const inlines = new MarkdownIt({ html: true }).disable('strikethrough');

export const inlineTokens = (markdown: string): Token[] => inlines.parseInline(markdown, {})[0]?.children ?? [];

/** A title without its Markdown. */
export function plainTitle(markdown: string): string {
  const start = markdown.slice(0, TITLE_CHARS);
  const pieces = /[*_`[\\&<]/.test(start) ? inlineTokens(start).map(({ content }) => content) : [start];
  return oneLine(pieces.join(''));
}

function entryText(source: string, mayBeBox: boolean): Pick<Entry, 'text' | 'checked' | 'starred' | 'struck'> {
  const [first = ''] = source.split('\n', 1);
  const bare = mayBeBox ? CHECKBOX.exec(first) : null;
  const plain = plainTitle(first.slice(bare?.[0].length));
  // The box may be inside emphasis, or escaped.
  const box = bare ?? (mayBeBox ? CHECKBOX.exec(plain) : null);
  const text = bare ? plain : plain.slice(box?.[0].length);
  return {
    text: text.replaceAll('~~', ''),
    checked: box ? /[xX✓✔]/.test(box[1] ?? '') : null,
    starred: box?.[2] !== undefined,
    struck: text.startsWith('~~'),
  };
}

/** Without the blank lines at its end. */
export function trimmed({ line, end }: Span, lines: string[]): Span {
  let last = end;
  while (last > line + 1 && !lines[last - 1]) last--;
  return { line, end: last };
}

export const textIn = ({ line, end }: Span, lines: string[]): string => lines.slice(line, end).join('\n').trim();

export function outline(markdown: string): Outline {
  const lines = linesOf(markdown);
  const starts = withoutHeredocs(lines).map((line) => line.slice(0, LINE_CHARS));
  const tokens = blocks.parse(starts.join('\n'), {});
  const result: Outline = { lines, prose: lines.map(() => ''), headings: [], entries: [] };
  let above: Heading[] = [];
  let parent: Entry | null = null;

  function openHeading({ tag }: Token, line: number, source: string): void {
    const [depth, previous] = [Number(tag.slice(1)), above.at(-1)];
    if (previous) previous.end = line;
    const parents = above.filter((other) => other.depth < depth);
    const heading = { text: plainTitle(source), depth, parents, line, end: lines.length, entries: [], tables: [] };
    result.headings.push(heading);
    above = [...parents, heading];
  }

  function openEntry({ markup }: Token, span: Span, [first, inline]: Token[]): Entry {
    const text = entryText(inline?.type === 'inline' ? inline.content : '', first?.type === 'paragraph_open');
    const entry = { ...text, ...trimmed(span, lines), ordered: /[.)]/.test(markup), parent, headings: above };
    result.entries.push(entry);
    if (!parent) above.at(-1)?.entries.push(entry);
    return entry;
  }

  for (const [index, token] of tokens.entries()) {
    const { type, level } = token;
    const [line, end] = token.map ?? [0, 0];
    const tables = above.at(-1)?.tables;
    if (type === 'paragraph_open' || type === 'quoted_line')
      for (let at = line; at < end; at++) result.prose[at] = starts[at] ?? '';
    if (type === 'heading_open' && level === 0) openHeading(token, line, tokens[index + 1]?.content ?? '');
    if (type === 'list_item_open') parent = openEntry(token, { line, end }, tokens.slice(index + 1, index + 3));
    if (type === 'list_item_close') parent = parent?.parent ?? null;
    if (type === 'table_open') tables?.push({ line, rows: [] });
    if (type === 'tr_open') tables?.at(-1)?.rows.push([]);
    if (type === 'th_open' || type === 'td_open')
      tables
        ?.at(-1)
        ?.rows.at(-1)
        ?.push(tokens[index + 1]?.content ?? '');
  }
  return result;
}

export function hasAncestor(entry: Entry, test: (ancestor: Entry) => boolean): boolean {
  return entry.parent !== null && (test(entry.parent) || hasAncestor(entry.parent, test));
}

/** The checkboxes that are not part of another. */
export const topBoxes = ({ entries }: Outline): Entry[] =>
  entries.filter((entry) => entry.checked !== null && !hasAncestor(entry, ({ checked }) => checked !== null));
