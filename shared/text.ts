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

/** Lower-case letters, digits and hyphens: safe in a branch or file name. */
export function slug(text: string, max = 40): string {
  const plain = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  return plain
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, max)
    .replace(/^-|-$/g, '');
}

/** Quotes text as a Markdown code block that nothing inside it can close. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text.trimEnd()}\n${fence}`;
}

export const dollars = (amount: number | null | undefined): string =>
  amount == null ? 'not reported' : amount > 0 && amount < 0.005 ? '<$0.01' : `$${amount.toFixed(2)}`;

/** An amount, and the cap on it if there is one. */
export const dollarsOf = (amount: number | null | undefined, cap: number | undefined): string =>
  cap && amount != null ? `${dollars(amount)} of ${dollars(cap)}` : dollars(amount);

export function bytes(size: number): string {
  const units = ['B', 'KB', 'MB', 'GB', 'TB'];
  const power = size < 1 ? 0 : Math.min(units.length - 1, Math.floor(Math.log10(size) / 3));
  return `${Number((size / 1000 ** power).toFixed(1))} ${units[power]}`;
}

/** One word for a POSIX shell, in which no character is special. */
export const shellQuoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;
