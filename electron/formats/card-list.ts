// Reads a list, as people paste it, into a card for each heading or line.
import { LIMITS } from '@shared/limits';
import { Refusal } from '@shared/refusal';
import { clip, count } from '@shared/text';
import type { CardList } from '@shared/views';
import { outline, plainTitle, textIn, type Heading, type Outline } from './outline';

interface Found {
  title: string;
  /** What is written for this card alone. */
  text: string;
  isDone: boolean;
}

/** A title that has to be cut to fit a card stays whole in its spec. */
const TITLE_CHARS = 120;
const BULLET = /^\s*(?:[-*+]|\d+[.)])\s+(?:\[.?\]\s*)?/;

/** The outermost headings of which there are several. A single one above them is the document's title. */
function cardHeadings({ headings }: Outline): Heading[] {
  const depths = Map.groupBy(headings, ({ depth }) => depth);
  const several = [...depths.keys()].sort().find((depth) => (depths.get(depth)?.length ?? 0) > 1);
  return depths.get(several ?? 0) ?? [];
}

function byHeading({ lines }: Outline, headings: Heading[]): { found: Found[]; rest: string } {
  const found = headings.map(({ text: title, line }, index) => {
    const body = textIn({ line: line + 1, end: headings[index + 1]?.line ?? lines.length }, lines);
    return { title, text: body.replace(/^[=-]+$\s*/my, '') || title, isDone: /^\[[xX]\]|^~~/.test(title) };
  });
  return { found, rest: textIn({ line: 0, end: headings[0]?.line ?? 0 }, lines) };
}

function byEntry({ lines, entries, headings }: Outline): { found: Found[]; rest: string } {
  const rest = [...lines];
  const found = entries
    .filter(({ parent }) => !parent)
    .map(({ text: title, checked, struck, line, end }) => {
      rest.fill('', line, end);
      const [first = '', ...others] = lines.slice(line, end);
      const indent = others.reduce((least, each) => (each ? Math.min(least, each.search(/\S/)) : least), Infinity);
      const text = [first.replace(BULLET, ''), ...others.map((each) => each.slice(indent))].join('\n').trim();
      return { title, text, isDone: checked === true || struck };
    });
  for (const { line } of headings) rest[line] = '';
  return {
    found,
    rest: rest
      .join('\n')
      .replace(/\n{3,}/g, '\n\n')
      .trim(),
  };
}

/** A line that is indented further than the first belongs to the one above it. */
function byPlainLine({ lines, headings }: Outline): { found: Found[]; rest: string } {
  const titles = new Set(headings.map(({ line }) => line));
  const filled = lines.filter((line, index) => /[\p{L}\p{N}]/u.test(line) && !titles.has(index));
  const margin = filled[0]?.search(/\S/) ?? 0;
  const found: Found[] = [];
  for (const line of filled) {
    const above = found.at(-1);
    if (above && line.search(/\S/) > margin) above.text += `\n${line.trim()}`;
    else found.push({ title: plainTitle(line.trim().replace(BULLET, '')), text: line.trim(), isDone: false });
  }
  return { found, rest: '' };
}

function read(document: Outline, by: CardList['by']): { found: Found[]; rest: string } {
  if (by === 'heading') {
    const several = cardHeadings(document);
    return byHeading(document, several.length > 0 ? several : document.headings.slice(0, 1));
  }
  return document.entries.length > 0 ? byEntry(document) : byPlainLine(document);
}

/** Text that belongs to no one card, such as an introduction, goes to them all. */
export function readCardList(text: string, chosen?: CardList['by']): CardList {
  const document = outline(text);
  const by = chosen ?? (cardHeadings(document).length > 0 ? 'heading' : 'line');
  const { found, rest } = read(document, by);
  const open = found.filter(({ title, isDone }) => title !== '' && !isDone);
  if (open.length > LIMITS.cardsAtOnce)
    throw new Refusal(
      `The list has ${count(open.length, 'card')}, and the most is ${LIMITS.cardsAtOnce.toLocaleString('en')}.`,
    );
  const hasContext = rest.replace(/^#.*/, '').trim() !== '';
  const context = hasContext ? `\n\n---\n\nThis is one of a list of tasks, which also says:\n\n${rest}` : '';
  if (open.length * context.length > LIMITS.requestBytes / 2)
    throw new Refusal('The list has too much text that belongs to no one card.');
  const cards = open.map(({ title, text: own }) => ({ title: clip(title, TITLE_CHARS), spec: own + context }));
  return { by, cards, skipped: found.filter(({ isDone }) => isDone).length };
}
