import { newItem } from '@shared/item';
import { LIMITS } from '@shared/limits';
import type { Item } from '@shared/model/item';
import type { PlanFile } from '@shared/model/plan';
import { Refusal } from '@shared/refusal';
import { clip } from '@shared/text';
import { linesWithEnds } from './markdown-lines';
import { markSection, withBox } from './marks';
import { outline, plainTitle, textIn, topBoxes, type Entry, type Heading, type Outline, type Span } from './outline';
import {
  criteriaIn,
  DONE_SECTION,
  DONE_STATUS,
  isDoneByStatus,
  isHeadingDone,
  isMarkedDone,
  isOutOfScope,
  isUnder,
  NOTES_SECTION,
  WORK_SECTION,
  workBoxes,
} from './plan-words';

export interface Plan {
  /** What stands for a task in it. `unknown` has no items, which never means finished. */
  format: 'checkboxes' | 'headings' | 'list' | 'table' | 'unknown';
  items: Item[];
}

interface Found extends Span {
  title: string;
  done: boolean;
}

const NAMED_HEADING = /^\W*(task|step|item|story|stage|phase|milestone)[\s#]*[a-z]{0,2}\d/i;
const NUMBERED_HEADING = /^\W*[a-z]?\d+(?:\.\d+)*[.):]?\s/i;
const NAMED_ENTRY = /^\W*task[\s#]*[a-z]{0,2}\d/i;

const TITLE_COLUMN = /^(?:task|item|feature|story|title|description)s?$/i;
const STATUS_COLUMN = /^(?:status|state|done)$/i;
const ID_COLUMN = /^(?:#|id|no\.?|date|commit|)$/i;

export function requireFewItems(count: number): void {
  if (count > LIMITS.items) throw new Refusal(`It has more than ${LIMITS.items.toLocaleString('en')} items.`);
}

const found = ({ line, end }: Span, title: string, done: boolean): Found => ({ line, end, title, done });

/** An optional box holds nothing open. */
const fromBoxes = (boxes: Entry[]): Found[] =>
  boxes.filter(({ starred, checked }) => checked || !starred).map((box) => found(box, box.text, !!box.checked));

const isEntryDone = (entry: Entry, document: Outline): boolean =>
  isDoneByStatus(entry, document) ??
  (entry.struck || isMarkedDone(entry.text) || isUnder(entry.headings, DONE_SECTION));

/** The rows of a section's tables. A table needs columns for the task and its status, unless all of it is done. */
function fromTables({ tables }: Heading, isAllDone = false): Found[] {
  return tables.flatMap(({ line, rows: [cells = [], ...rows] }) => {
    const header = cells.map(plainTitle);
    const named = header.findIndex((cell) => TITLE_COLUMN.test(cell));
    const title = named < 0 && isAllDone ? header.findIndex((cell) => !ID_COLUMN.test(cell)) : named;
    const status = header.findIndex((cell) => STATUS_COLUMN.test(cell));
    if (title < 0 || (status < 0 && !isAllDone)) return [];
    requireFewItems(rows.length);
    return rows.map((row, index) => {
      const done = isAllDone || DONE_STATUS.test(plainTitle(row[status] ?? ''));
      return found({ line: line + 2 + index, end: line + 3 + index }, plainTitle(row[title] ?? ''), done);
    });
  });
}

/** What a heading that names work stands for: its rows, its "Task 3" bullets, or else itself. */
function tasksUnder(heading: Heading, document: Outline): Found[] {
  const rows = fromTables(heading);
  if (rows.length > 0) return rows;
  const isDone = isHeadingDone(heading, document);
  const bullets = heading.entries.filter(({ text }) => NAMED_ENTRY.test(text));
  const [first] = bullets;
  if (!first) return [found(heading, heading.text, isDone)];
  const isAllDone = isDoneByStatus({ ...heading, end: first.line }, document) ?? isMarkedDone(heading.text);
  return bullets.map((entry) => found(entry, entry.text, isAllDone || isEntryDone(entry, document)));
}

/** Of headings that name work, such as "Phase 1" and "Task 1.2" below it, the innermost are the tasks. */
function fromHeadings(document: Outline): Found[] {
  const candidates = document.headings.filter(
    (heading) => !isUnder(heading.parents, NOTES_SECTION) && !isOutOfScope([...heading.parents, heading]),
  );
  const named = new Set(candidates.filter(({ text }) => NAMED_HEADING.test(text)));
  const numbered = candidates.filter(
    ({ text, parents }) => NUMBERED_HEADING.test(text) && (named.size === 0 || parents.some((up) => named.has(up))),
  );
  const tasks = new Set([...named, ...numbered]);
  const containers = new Set([...tasks].flatMap(({ parents }) => parents));
  return candidates
    .filter((heading) => tasks.has(heading) && !containers.has(heading))
    .flatMap((heading) => tasksUnder(heading, document));
}

function fromLists(document: Outline): Found[] {
  const isBare = document.headings.length <= 1;
  const criteria = criteriaIn(document);
  function isWork({ headings, text, ordered }: Entry): boolean {
    const sections = headings.filter(({ depth }) => depth > 1 || isBare);
    if (isUnder(sections, NOTES_SECTION) || isOutOfScope(sections)) return false;
    const isListed = isUnder(sections, WORK_SECTION) || isUnder(sections, DONE_SECTION);
    return isListed || NAMED_ENTRY.test(text) || (isBare && ordered);
  }
  return document.entries
    .filter((entry) => !entry.parent && entry.checked === null && isWork(entry) && !criteria.has(entry))
    .filter(({ text }) => !/^\W*(?:none|nothing|n\/a)\b/i.test(text))
    .map((entry) => found(entry, entry.text, isEntryDone(entry, document)));
}

/** Builders move finished items to a table under a heading such as "Completed". One that repeats them is left out. */
function withFinishedRows(tasks: Found[], { headings }: Outline): Found[] {
  const [titles, lines] = [new Set(tasks.map(({ title }) => title)), new Set(tasks.map(({ line }) => line))];
  const rows = headings
    .filter((heading) => isUnder([...heading.parents, heading], DONE_SECTION))
    .flatMap((heading) => fromTables(heading, true))
    .filter(({ title, line }) => !titles.has(title) && !lines.has(line));
  return [...tasks, ...rows].sort((a, b) => a.line - b.line);
}

function tasksOf(document: Outline): { format: Plan['format']; tasks: Found[] } {
  const inScope = document.headings.filter((heading) => !isOutOfScope([...heading.parents, heading]));
  const readers: [Plan['format'], () => Found[]][] = [
    ['checkboxes', () => fromBoxes(workBoxes(document))],
    ['headings', () => fromHeadings(document)],
    ['list', () => fromLists(document)],
    ['table', () => inScope.flatMap((heading) => fromTables(heading))],
    ['checkboxes', () => fromBoxes(topBoxes(document).filter(({ headings }) => !isOutOfScope(headings)))],
  ];
  for (const [format, read] of readers) {
    const tasks = read().filter(({ title }) => title !== '');
    if (tasks.length > 0) return { format, tasks: withFinishedRows(tasks, document) };
  }
  const tasks = withFinishedRows([], document);
  return { format: tasks.length > 0 ? 'table' : 'unknown', tasks };
}

export function planOf(document: Outline): Plan {
  const { format, tasks } = tasksOf(document);
  requireFewItems(tasks.length);
  const items = tasks.map((task, index) =>
    newItem({
      id: String(index + 1),
      title: clip(task.title, 300),
      body: textIn(task, document.lines),
      status: task.done ? 'complete' : 'pending',
    }),
  );
  return { format, items };
}

export const readPlan = (markdown: string): Plan => planOf(outline(markdown));

/** The plan with these of its items, by their ids, marked as done or as open. The rows of a table stay as they are. */
export function markPlan(markdown: string, isDone: Map<string, boolean>): string {
  const document = outline(markdown);
  const { format, tasks } = tasksOf(document);
  const lines = linesWithEnds(markdown);
  for (const [index, task] of tasks.entries()) {
    const done = isDone.get(String(index + 1)) ?? task.done;
    if (done === task.done || !(document.prose[task.line] || lines[task.line]?.startsWith('#'))) continue;
    if (format === 'checkboxes') lines[task.line] = withBox(lines[task.line] ?? '', done);
    else markSection(lines, task, document, done);
  }
  return lines.join('');
}

export const toPlanFile = (markdown: string, path: string): PlanFile => ({
  markdown,
  path,
  items: readPlan(markdown).items.map(({ id, title, status }) => ({ id, title, status })),
});
