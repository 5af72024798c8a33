// Finds the items of a task list: boxes with ids, headings with ids, or plain boxes.
import { withoutDoneMarks } from './marks';
import { hasAncestor, topBoxes, trimmed, type Entry, type Heading, type Outline, type Span } from './outline';
import { isHeadingDone, isOutOfScope, workBoxes } from './plan-words';

export interface Listed extends Span {
  id: string;
  title: string;
  isDone: boolean;
  isOptional: boolean;
  /** The line of the box that only groups it with others. */
  group: number | null;
}

/** `1.2`, `3.`, `T001` or `VE1`. A bare number, as in "100 tests pass", is not an id. */
const ID = /^\*?\s*(\d+(?:\.\d+)+[a-z]?|\d+(?=\.\s)|[A-Z]{1,3}-?\d+[a-z]?(?:\.\d+)*)[.:]?\s+/;
const HEADING_ID = /^(?:task|story|step|item) #?([A-Z]{0,3}-?\d+[a-z]?(?:\.\d+)*)[.:)]?\s+(?:[-–—]\s+)?/i;
/** Requirements and acceptance criteria have ids too. */
const REQUIREMENT = /^(?:AC|FR|NFR|SC)-?\d/;
/** Such a line says why a task is there, and not what to do. */
const REFERENCE = /^[\s*+_-]*(?:$|(?:requirements?|validates|design|priority|estimate|dependencies)[*_]*:)/i;

const idOf = (entry: Entry): string | undefined =>
  entry.checked === null || REQUIREMENT.test(entry.text) ? undefined : ID.exec(entry.text)?.[1];

const isOptional = (entry: Entry): boolean =>
  entry.starred || hasAncestor(entry, ({ starred }) => starred) || isOutOfScope(entry.headings);

/** An item's text runs on to the next task, heading or rule, since real files leave parts of it unindented. */
function spanOf(entry: Entry, next: Entry | undefined, { lines, prose }: Outline): Span {
  const end = Math.min(next?.line ?? lines.length, entry.headings.at(-1)?.end ?? lines.length);
  const isBreak = (line: string, at: number): boolean =>
    /^---+\s*$/.test(line) || (entry.headings.length === 0 && /^#+ /.test(line) && !prose[entry.end + at]);
  const cut = lines.slice(entry.end, end).findIndex(isBreak);
  return trimmed({ line: entry.line, end: cut < 0 ? end : entry.end + cut }, lines);
}

/** The boxes that carry an id. One with subtasks only groups them, unless it has instructions of its own. */
export function numberedTasks(document: Outline): Listed[] {
  const ids = new Map(document.entries.map((entry) => [entry, idOf(entry)]));
  const isPartOf = (entry: Entry, whole: Entry): boolean => ids.get(entry)?.startsWith(`${ids.get(whole)}.`) === true;
  const isTask = (entry: Entry): boolean =>
    ids.get(entry) !== undefined &&
    (hasAncestor(entry, (up) => isPartOf(entry, up)) || !hasAncestor(entry, ({ checked }) => checked !== null));
  const numbered = document.entries.filter(isTask);
  // Fix items have ids, also in a list whose own items have none.
  if (numbered.every(({ text }) => /^\S+ \[FIX /.test(text))) return [];

  const requiredParts = new Set(
    numbered.flatMap((entry) => (entry.starred ? [] : ids.get(entry)?.replace(/\.\w+$/, '.'))),
  );
  const tasks: Listed[] = [];
  let group: Entry | null = null;
  for (const [index, entry] of numbered.entries()) {
    const [id = '', next] = [ids.get(entry), numbered[index + 1]];
    const span = spanOf(entry, next, document);
    const hasParts = next && (next.parent === entry || (/^\d+$/.test(id) && ids.get(next) === `${id}.1`));
    const hasInstructions = document.lines.slice(span.line + 1, span.end).some((line) => !REFERENCE.test(line));
    if (hasParts && !hasInstructions && (entry.starred || requiredParts.has(`${id}.`))) {
      group = entry;
      continue;
    }
    const inGroup = group && isPartOf(entry, group) ? group : null;
    tasks.push({
      ...{ ...span, id, title: entry.text.replace(ID, ''), isDone: entry.checked === true },
      isOptional: isOptional(entry) || inGroup?.starred === true,
      group: inGroup?.line ?? null,
    });
  }
  return tasks;
}

/** For a file whose boxes have no ids: each outer box is an item, numbered by position. */
export function boxTasks(document: Outline): Listed[] {
  const work = new Set(workBoxes(document));
  return topBoxes(document).flatMap((entry, index) => {
    const { line, end, text, checked, starred } = entry;
    const listed = { line, end, id: String(index + 1), title: text.replace(ID, ''), isDone: checked === true };
    return text !== '' && (work.has(entry) || (work.size === 0 && !isOutOfScope(entry.headings)))
      ? { ...listed, isOptional: starred, group: null }
      : [];
  });
}

/** Headings such as "Task 1.2: …", the innermost ones, each with the sections under it. */
export function headingTasks(document: Outline): Listed[] {
  const { headings, lines } = document;
  const matchOf = ({ text }: Heading): RegExpExecArray | null => {
    const title = withoutDoneMarks(text);
    return REQUIREMENT.test(title) ? null : (HEADING_ID.exec(title) ?? ID.exec(title));
  };
  const containers = new Set(headings.filter(matchOf).flatMap(({ parents }) => parents));
  const ends = new Map(headings.flatMap((heading) => [...heading.parents, heading].map((up) => [up, heading.end])));
  return headings.flatMap((heading) => {
    const match = containers.has(heading) ? null : matchOf(heading);
    if (!match) return [];
    const whole = { ...heading, end: ends.get(heading) ?? heading.end };
    return {
      ...trimmed(whole, lines),
      id: match[1] ?? '',
      title: match.input.slice(match[0].length),
      isDone: isHeadingDone(whole, document),
      isOptional: isOutOfScope([...heading.parents, heading]),
      group: null,
    };
  });
}
