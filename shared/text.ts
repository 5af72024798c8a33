/** Cuts text to at most `max` UTF-16 units, never inside a character. */
export function clip(text: string, max: number): string {
  return text.length <= max ? text : `${text.slice(0, max - 1).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

/** The same, keeping the end. */
export function clipStart(text: string, max: number): string {
  return text.length <= max ? text : `…${text.slice(1 - max).replace(/^[\uDC00-\uDFFF]/, '')}`;
}

export const oneLine = (text: string): string => text.trim().replace(/\s+/g, ' ');

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const count = (n: number, noun: string): string => `${n.toLocaleString('en')} ${noun}${n === 1 ? '' : 's'}`;

export const bullets = (lines: string[]): string => lines.map((line) => `- ${line}`).join('\n');

/** Names the first few, and counts the rest. */
export function someOf(names: string[], max = 8): string {
  const rest = names.length - max;
  return names.slice(0, max).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

/** The same for the titles of cards. */
export const someTitles = (cards: { title: string }[], max: number): string =>
  someOf(
    cards.map(({ title }) => `“${title}”`),
    max,
  );

/** A line for each label that has any names. */
export const listed = (found: Record<string, string[]>): string[] =>
  Object.entries(found).flatMap(([what, names]) => (names.length > 0 ? [`${what}: ${someOf(names)}`] : []));

/** Lower-case letters, digits and hyphens: safe in a branch or file name. */
export function slug(text: string, max = 40): string {
  const plain = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return plain
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, max)
    .replace(/^-|-$/g, '');
}

const backticksAround = (text: string, fewest: number): string =>
  '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), fewest));

/** Quotes text as a Markdown code block that nothing inside it can close. */
export function fenced(text: string): string {
  const fence = backticksAround(text, 3);
  return `${fence}\n${text.trimEnd()}\n${fence}`;
}

/** Cuts Markdown, and closes a code block that the cut has left open. */
export function clipMarkdown(text: string, max: number): string {
  const clipped = clip(text, max);
  const open = (clipped.match(/^`{3,}/gm) ?? []).reduce(
    (fence, line) => (fence === '' ? line : line.length >= fence.length ? '' : fence),
    '',
  );
  return open ? `${clipped}\n${open}` : clipped;
}

/** Quotes text as a code span. */
export function code(text: string): string {
  const ticks = backticksAround(text, 1);
  return [ticks, text.replace(/\s*\n\s*/g, ' '), ticks].join(ticks.length > 1 ? ' ' : '');
}

/** The pieces of a line: plain text, and code spans with their `code`. */
export function splitAtCode(line: string): { text: string; code?: string }[] {
  return [...line.matchAll(/(`+)(.+?)\1(?!`)|[^`]+|`+/gs)].map(([text, , inner]) => ({ text, code: inner?.trim() }));
}

/** Keeps the names of files from being read as Markdown or HTML, in a line whose code spans are meant. */
export const escaped = (line: string): string =>
  splitAtCode(line)
    .map(({ text, code }) => (code === undefined ? text.replace(/[\\*<[]|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&') : text))
    .join('');

export const dollars = (amount: number | null | undefined): string =>
  amount == null ? 'not reported' : amount > 0 && amount < 0.005 ? '<$0.01' : `$${amount.toFixed(2)}`;

/** What was spent, marked if that is an estimate, and the cap on it if there is one. */
export function costOf(
  { costUsd, isEstimate }: { costUsd?: number | null; isEstimate?: boolean | undefined },
  cap?: number,
): string {
  const amount = `${isEstimate ? 'about ' : ''}${dollars(costUsd)}`;
  return cap && costUsd != null ? `${amount} of ${dollars(cap)}` : amount;
}

export function bytes(size: number): string {
  const units = ['B', 'KB', 'MB', 'GB', 'TB'];
  const power = size < 1 ? 0 : Math.min(units.length - 1, Math.floor(Math.log10(size) / 3));
  return `${Number((size / 1000 ** power).toFixed(1))} ${units[power]}`;
}

/** One word for a POSIX shell, in which no character is special. */
export const shellQuoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** For a reader that takes these three for markup. */
export const withEntities = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

export function describeMatches(total: number, listed: number): string {
  if (total === 0) return 'No matches';
  return `${total.toLocaleString('en')} ${total === 1 ? 'match' : 'matches'}${listed < total ? `, of which the first ${listed} are listed` : ''}`;
}
