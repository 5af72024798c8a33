// The words by which a Markdown document says what is work, and what is done.
import { hasAncestor, topBoxes, type Entry, type Heading, type Outline, type Span } from './outline';

/** Sections whose boxes are things to confirm afterwards rather than work to do. */
const CRITERIA_SECTION = /^\W*(?:[\w-]+ ){0,2}(?:checklists?|criteria|legend|definition of done)\W*(?:\(.*\))?$/i;
const WORK_CHECKLIST = /^\W*(?:(?:implementation|tasks?|work|to-?do|build|development|progress) )?checklist\W*$/i;
const CRITERIA_LABEL = /^\W*(?:(?:success|acceptance|exit) criteria|definition of done|(?:[\w-]+ ){1,2}checklist)\W*$/i;

const NOT_NOW = String.raw`out[- ]of[- ]scope|not in scope|non-goals|deferred|won'?t (?:do|fix)|nice[- ]to[- ]haves?`;
const FUTURE = String.raw`future(?: (?:ideas?|work|enhancements?|improvements?|considerations?|plans?|features?))?`;
const OUT_OF_SCOPE = new RegExp(
  String.raw`^\W*(?:\d+\. )?(?:(?:possible |potential )?${FUTURE}|${NOT_NOW}|later|someday|ideas)\s*(?:$|[(:/&–—]|- |and )` +
    String.raw`|^\W*(?:out of scope|non-goals)\b|\((?:${NOT_NOW}|${FUTURE})\b[^()]*\)$`,
  'i',
);

export const WORK_SECTION =
  /\b(?:tasks?|to-?do|remaining|backlog|steps|next|priorit(?:y|ies)|work|items|pending|in progress)\b/i;
export const NOTES_SECTION =
  /^\W*(?:[\w-]+ )?(?:notes|learnings|overview|context|dependencies|risks|references)\W*$|^\W*future\b/i;
export const DONE_SECTION =
  /^\W*(?:recently |already )?(?:completed?|done|finished)(?: (?:tasks|work|items|phases|features|milestones|so far))?\W*(?:\(.*\))?$/i;

export const STATUS_LINE = /^([\s>*+_-]*status[*_\s]*:[*_\s]*)(\S.*)/i;
export const DONE_STATUS = /^[^\p{L}✅✓✔]*(?:[✅✓✔]|(?:completed?|done|finished|implemented)\b)/iu;
export const DONE_TAG = /[[(]\s*(?:completed?|done|x)\s*[\])]/i;
export const DONE_MARK = /[✅✓✔]|(?<!NOT )\b(?:COMPLETED?|DONE)\b(?!\s+[a-z])|[-–—:]\s*(?:[Cc]ompleted?|[Dd]one)\s*$/u;

/** The name of a section is short. Matching these against long text would also be slow. */
const NAME_CHARS = 120;
const isNamed = (text: string, pattern: RegExp): boolean => text.length <= NAME_CHARS && pattern.test(text);

export const isMarkedDone = (text: string): boolean => DONE_TAG.test(text) || DONE_MARK.test(text);
export const isUnder = (headings: Heading[], pattern: RegExp): boolean =>
  headings.some(({ text }) => isNamed(text, pattern));

export const isOutOfScope = (headings: Heading[]): boolean =>
  isUnder(
    headings.filter(({ depth }) => depth > 1),
    OUT_OF_SCOPE,
  );

const isCriteriaLabel = (text: string): boolean => isNamed(text, CRITERIA_LABEL) && !WORK_CHECKLIST.test(text);

/** The entries that stand under a heading or a label such as "Success criteria". */
export function criteriaIn({ entries, prose }: Outline): Set<Entry> {
  const found = new Set<Entry>();
  let [line, label] = [0, ''];
  for (const entry of entries) {
    const heading = entry.headings.at(-1);
    if (heading && heading.line >= line) [line, label] = [heading.line, ''];
    for (; line < entry.line; line++) if (!/^\s*(?:$|[-*+] \[)/.test(prose[line] ?? '')) label = prose[line] ?? '';
    const inSection = entry.headings.some(({ text }) => isNamed(text, CRITERIA_SECTION) && !WORK_CHECKLIST.test(text));
    const isLabelled = isCriteriaLabel(label) && (entry.parent !== null || !/^\s/.test(label));
    if (inSection || isLabelled || hasAncestor(entry, ({ text }) => isCriteriaLabel(text))) found.add(entry);
  }
  return found;
}

/** The outer checkboxes that stand for work. */
export function workBoxes(document: Outline): Entry[] {
  const criteria = criteriaIn(document);
  return topBoxes(document).filter((box) => !criteria.has(box) && !isOutOfScope(box.headings));
}

/** The line in a span that gives its status, or -1. */
export function statusLineIn({ line, end }: Span, { prose }: Outline): number {
  const found = prose.slice(line, end).findIndex((text) => text && STATUS_LINE.test(text));
  return found < 0 ? found : line + found;
}

/** Whether a `Status:` line says done. Undefined if there is none. */
export function isDoneByStatus(span: Span, document: Outline): boolean | undefined {
  const status = STATUS_LINE.exec(document.prose[statusLineIn(span, document)] ?? '')?.[2];
  return status === undefined ? undefined : DONE_STATUS.test(status);
}

export const isHeadingDone = (heading: Heading, document: Outline): boolean =>
  isDoneByStatus(heading, document) ??
  (isMarkedDone(heading.text) ||
    heading.text.startsWith('~~') ||
    DONE_TAG.test(document.prose.slice(heading.line, heading.end).find(Boolean) ?? '') ||
    heading.parents.some(({ text, depth }) => depth > 1 && (isNamed(text, DONE_SECTION) || isMarkedDone(text))));
