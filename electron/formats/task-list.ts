import { isComplete, newItem } from '@shared/item';
import type { Item } from '@shared/model/item';
import { clip } from '@shared/text';
import { hasAncestor, outline, topBoxes, type Entry, type Outline } from './outline';

export interface TaskList {
  format: 'smart-ralph' | 'spec-kit' | 'kiro';
  items: Item[];
}

/** `1.2`, `3.`, `T001` or `VE1`. A bare number, as in "100 tests pass", is not an id. */
const ID = /^\*?\s*(\d+(?:\.\d+)+[a-z]?|\d+(?=\.\s)|[A-Z]{1,3}-?\d+[a-z]?(?:\.\d+)*)[.:]?\s+/;
const TAG = /^\[(P|VERIFY|FIX [^\]]+|US\d+)\]\s*/i;
const VERIFY_FIELD = /^\s*(?:[-*+]\s+)?[*_]*verify[*_]*\s*:[*_]*\s*/im;

/** Requirements and acceptance criteria have ids too. */
const REQUIREMENT = /^(?:AC|FR|NFR|SC)-?\d/;
const BARE_COMMAND =
  /^(?:\.\/\S+|(?:npm|npx|pnpm|yarn|bun|node|python3?|pytest|uv|cargo|go|make(?! sure)|bash|sh|grep|ls|cat|git|curl|jq|test -\w)(?= |$)).*/;

const idOf = (entry: Entry): string | undefined =>
  entry.checked === null || REQUIREMENT.test(entry.text) ? undefined : ID.exec(entry.text)?.[1];

/** A Verify field is a command only when it is code from its start, or names a known tool. The rest is prose. */
function verifyCommand(block: string): string | null {
  const field = VERIFY_FIELD.exec(block);
  const value = field ? block.slice(field.index + field[0].length) : '';
  const fence = /^```\w*\n([\s\S]*?)\n\s*```/.exec(value);
  if (fence) return fence[1]?.replace(/^[ \t]+/gm, '').trim() || null;
  const span = /^(?:[-*+]\s+)?(`+)(.+?)\1(?!`)(.*)/.exec(value);
  const isWholeValue = /^\s*(?:$|[.(#]|(?:should )?(?:pass|succeed|exits? (?:with )?(?:code )?0))/i.test(
    span?.[3] ?? '',
  );
  return (isWholeValue && span?.[2]?.trim()) || (BARE_COMMAND.exec(value)?.[0].trim() ?? null);
}

/** The boxes that carry an id. Where they nest, as in Kiro, the inner ones are the tasks. */
function taskEntries({ entries }: Outline): Entry[] {
  const isPart = (entry: Entry): boolean =>
    hasAncestor(entry, (up) => idOf(entry)?.startsWith(`${idOf(up)}.`) === true);
  const numbered = entries.filter(
    (entry) => idOf(entry) !== undefined && (isPart(entry) || !hasAncestor(entry, ({ checked }) => checked !== null)),
  );
  const ids = numbered.map(idOf);
  const isGroup = (entry: Entry, index: number): boolean =>
    numbered[index + 1]?.parent === entry || (/^\d+$/.test(ids[index] ?? '') && ids[index + 1] === `${ids[index]}.1`);
  return numbered.filter((entry, index) => !isGroup(entry, index));
}

/** An item's text runs on to the next task or heading, since real files leave parts of it unindented. */
function blockOf(entry: Entry, next: Entry | undefined, lines: string[]): string[] {
  const end = next?.line ?? lines.length;
  const after = lines.slice(entry.lastLine + 1, end).findIndex((line) => /^(?:#|---)/.test(line));
  return lines.slice(entry.line, after < 0 ? end : entry.lastLine + 1 + after);
}

function toItem(entry: Entry, block: string): Item {
  let title = entry.text.replace(ID, '');
  const tags: string[] = [];
  for (let tag = TAG.exec(title); tag; tag = TAG.exec(title)) {
    tags.push(tag[1] ?? '');
    title = title.slice(tag[0].length);
  }
  const has = (name: string): boolean => tags.some((tag) => tag.toUpperCase() === name);
  return newItem({
    id: idOf(entry) ?? '',
    title: clip(title, 300),
    body: block,
    status: entry.checked ? 'complete' : 'pending',
    kind: has('VERIFY') ? 'verify' : 'code',
    parallel: has('P') && !has('VERIFY'),
    verify: verifyCommand(block),
    fixOf: tags.find((tag) => /^FIX /i.test(tag))?.slice(4) ?? null,
  });
}

/** Null if the document's boxes carry no ids. */
export function taskListOf(document: Outline): TaskList | null {
  const entries = taskEntries(document);
  const items = entries.map((entry, index) =>
    toItem(
      entry,
      blockOf(entry, entries[index + 1], document.lines)
        .join('\n')
        .trim(),
    ),
  );
  if (items.length === 0) return null;
  if (items.every(({ id }) => /^T\d/.test(id))) return { format: 'spec-kit', items };
  const hasFields = items.some(
    ({ body, parallel }) => parallel || /\*\*(?:Do|Verify|Done when)\b|\[VERIFY\]/i.test(body),
  );
  return { format: hasFields ? 'smart-ralph' : 'kiro', items };
}

/** For a file whose boxes have no ids: each outer box is an item, numbered by position. */
export function plainTaskList(document: Outline): Item[] {
  return topBoxes(document).map((entry, index) => ({
    ...toItem(entry, document.lines.slice(entry.line, entry.lastLine + 1).join('\n')),
    id: String(index + 1),
  }));
}

/** The list as it was imported, with its boxes ticked to match `items`, and new fix items after what they repair. */
export function writeTaskList(source: string, items: Item[]): string {
  const document = outline(source);
  const numbered = taskEntries(document);
  const entries = numbered.length > 0 ? numbered : topBoxes(document);
  const entryOf = new Map(entries.map((entry, index) => [numbered.length > 0 ? idOf(entry) : `${index + 1}`, entry]));
  const lineEnd = /\r\n|\r|\n/.exec(source)?.[0] ?? '\n';
  const lines = source.split(/(?<=\n|\r(?!\n))/);
  const tick = (line: string, item: Item): string =>
    line.replace(/\[[^\]]?\]|[☐☑☒]/, (box) => {
      if (box.length === 1) return isComplete(item) ? '☑' : '☐';
      return isComplete(item) ? '[x]' : '[ ]';
    });

  let previous: Entry | undefined;
  for (const item of items) {
    const entry = entryOf.get(item.id);
    if (entry) {
      if (entry.checked !== isComplete(item)) lines[entry.line] = tick(lines[entry.line] ?? '', item);
      previous = entry;
    } else if (previous) {
      const last = lines[previous.lastLine] ?? '';
      const block = `\n${tick(item.body, item)}\n`.replaceAll('\n', lineEnd);
      lines[previous.lastLine] = last + (/[\r\n]$/.test(last) ? '' : lineEnd) + block;
    }
  }
  return lines.join('');
}
