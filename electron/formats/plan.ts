import { newItem } from '@shared/item';
import { LIMITS } from '@shared/limits';
import type { Item } from '@shared/model/item';
import { Refusal } from '@shared/refusal';
import { clip } from '@shared/text';
import { hasAncestor, outline, topBoxes, type Entry, type Heading, type Outline } from './outline';
import { tablesIn } from './tables';

export interface Plan {
  /** What stands for a task in it. `unknown` has no items, which never means finished. */
  format: 'checkboxes' | 'headings' | 'list' | 'table' | 'unknown';
  items: Item[];
}

interface Found {
  title: string;
  done: boolean;
}

/** Sections whose boxes are things to confirm afterwards rather than work to do. */
const CRITERIA_SECTION =
  /^\W*(?:[\w-]+ ){0,2}(?:checklists?|criteria|legend|definition of done)\W*(?:\(.*\))?$|^\W*(?:out of scope|non-goals)\b/i;
const WORK_CHECKLIST = /^\W*(?:(?:implementation|tasks?|work|to-?do|build|development|progress) )?checklist\W*$/i;
const CRITERIA_LABEL = /^\W*(?:success|acceptance|exit) criteria\W*$|^\W*definition of done\W*$/i;
const WORK_SECTION =
  /\b(?:tasks?|to-?do|remaining|backlog|steps|next|priorit(?:y|ies)|work|items|pending|in progress)\b/i;
const NOTES_SECTION =
  /^\W*(?:[\w-]+ )?(?:notes|learnings|overview|context|dependencies|risks|references)\W*$|^\W*future\b/i;
const DONE_SECTION =
  /^\W*(?:recently |already )?(?:completed?|done|finished)(?: (?:tasks|work|items))?\W*(?:\(.*\))?$/i;

const NAMED_HEADING = /^\W*(task|step|item|story|stage|phase|milestone)\s*#?\s*[a-z]{0,2}\d/i;
const NUMBERED_HEADING = /^\W*[a-z]?\d+(?:\.\d+)*[.):]?\s/i;
const STATUS_LINE = /^[\s>*+_-]*status[*_\s]*:[*_\s]*(.+)$/im;
const DONE_STATUS = /^[^\p{L}✅✓✔]*(?:[✅✓✔]|(?:completed?|done|finished|implemented)\b)/iu;
const DONE_TAG = /[[(]\s*(?:completed?|done|x)\s*[\])]/i;
const DONE_MARK = /[✅✓✔]|(?<!NOT )\b(?:COMPLETED?|DONE)\b(?!\s+[a-z])|[-–—:]\s*(?:[Cc]ompleted?|[Dd]one)\s*$/u;

const TITLE_COLUMN = /^(?:task|item|feature|story|title|description)s?$/i;
const STATUS_COLUMN = /^(?:status|state|done)$/i;

const isMarkedDone = (text: string): boolean => DONE_TAG.test(text) || DONE_MARK.test(text);
const isUnder = (headings: Heading[], pattern: RegExp): boolean => headings.some(({ text }) => pattern.test(text));

function isCriterion(entry: Entry, { lines }: Outline): boolean {
  const inSection = entry.headings.some(({ text }) => CRITERIA_SECTION.test(text) && !WORK_CHECKLIST.test(text));
  if (inSection || hasAncestor(entry, ({ text }) => CRITERIA_LABEL.test(text))) return true;
  let line = entry.line;
  while (line > 0 && /^\s*(?:$|[-*+] \[)/.test(lines[line] ?? '')) line--;
  return CRITERIA_LABEL.test(lines[line] ?? '') && !lines[line]?.startsWith('#');
}

const fromBoxes = (boxes: Entry[]): Found[] => boxes.map(({ text, checked }) => ({ title: text, done: !!checked }));

function isHeadingDone(heading: Heading): boolean {
  const status = STATUS_LINE.exec(heading.body)?.[1];
  if (status !== undefined) return DONE_STATUS.test(status);
  const firstLine = heading.body.split('\n')[0] ?? '';
  return (
    isMarkedDone(heading.text) ||
    heading.text.startsWith('~~') ||
    DONE_TAG.test(firstLine) ||
    heading.parents.some(({ text, depth }) => depth > 1 && (DONE_SECTION.test(text) || isMarkedDone(text)))
  );
}

/** Of headings that name work, such as "Phase 1" and "Task 1.2" below it, the innermost are the tasks. */
function fromHeadings({ headings }: Outline): Found[] {
  const candidates = headings.filter(({ parents }) => !isUnder(parents, NOTES_SECTION));
  const named = candidates.filter(({ text }) => NAMED_HEADING.test(text));
  const numbered = candidates.filter(
    ({ text, parents }) =>
      NUMBERED_HEADING.test(text) && (named.length === 0 || parents.some((parent) => named.includes(parent))),
  );
  const tasks = new Set([...named, ...numbered]);
  const containers = new Set([...tasks].flatMap(({ parents }) => parents));
  return candidates
    .filter((heading) => tasks.has(heading) && !containers.has(heading))
    .flatMap((heading) => {
      const rows = fromTables(heading);
      return rows.length > 0 ? rows : { title: heading.text, done: isHeadingDone(heading) };
    });
}

function fromLists(document: Outline): Found[] {
  const isBare = document.headings.length <= 1;
  const sectionsOf = (entry: Entry): Heading[] => entry.headings.filter(({ depth }) => depth > 1 || isBare);
  const isWork = (entry: Entry): boolean =>
    !isUnder(sectionsOf(entry), NOTES_SECTION) &&
    (isUnder(sectionsOf(entry), WORK_SECTION) || isUnder(sectionsOf(entry), DONE_SECTION) || (isBare && entry.ordered));
  return document.entries
    .filter((entry) => !entry.parent && entry.checked === null && isWork(entry) && !isCriterion(entry, document))
    .filter(({ text }) => !/^\W*(?:none|nothing|n\/a)\b/i.test(text))
    .map((entry) => ({
      title: entry.text,
      done: entry.struck || isMarkedDone(entry.text) || isUnder(entry.headings, DONE_SECTION),
    }));
}

/** The rows of those tables in a section that have a column for the task and one for its status. */
function fromTables({ body }: Heading): Found[] {
  return tablesIn(body).flatMap(({ header, rows }) => {
    const title = header.findIndex((cell) => TITLE_COLUMN.test(cell));
    const status = header.findIndex((cell) => STATUS_COLUMN.test(cell));
    if (title < 0 || status < 0) return [];
    return rows.map((row) => ({ title: row[title] ?? '', done: DONE_STATUS.test(row[status] ?? '') }));
  });
}

export function planOf(document: Outline): Plan {
  const readers: [Plan['format'], () => Found[]][] = [
    ['checkboxes', () => fromBoxes(topBoxes(document).filter((box) => !isCriterion(box, document)))],
    ['headings', () => fromHeadings(document)],
    ['list', () => fromLists(document)],
    ['table', () => document.headings.flatMap(fromTables)],
    ['checkboxes', () => fromBoxes(topBoxes(document))],
  ];
  for (const [format, read] of readers) {
    const found = read().filter(({ title }) => title !== '');
    if (found.length > LIMITS.items) throw new Refusal(`The plan has more than ${LIMITS.items} items.`);
    const items = found.map(({ title, done }, index) =>
      newItem({ id: String(index + 1), title: clip(title, 300), status: done ? 'complete' : 'pending' }),
    );
    if (items.length > 0) return { format, items };
  }
  return { format: 'unknown', items: [] };
}

export const readPlan = (markdown: string): Plan => planOf(outline(markdown));
