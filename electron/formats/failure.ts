import { clip, clipStart } from '@shared/text';

const [START_CHARS, END_CHARS] = [4500, 1500];

const NEAR_LINES = 25;

const PASSING =
  /^\s*(?:[✓✔√]|ok\s|PASS\b|--- PASS|=== RUN|# Subtest:)|\s(?:PASSED\b.*|\.{3} ok)$|^\S+\.py \.+\s+\[\s*\d+%\]$/;
/** A test runner's own mark comes first, since tests that pass may log errors too. */
const FAILING = [
  /^\s*(?:[✗✘✖×]|● (?!Console)|not ok\b|E {3}|\d+\) |(?:--- )?FAIL\b)|\b(?:FAILED|FAILURES)\b/,
  /^\s*Traceback\b|\b(?:FAIL|ERRORS?|\w*Error|panic(?:ked)?)\b|\berror[:[ ]|\b[1-9]\d* fail/,
];

/** Linters and compilers end with such a mark, after what matters. */
const TALLY = /^\s*[✗✘✖×] \d+ (?:problem|error)|^(?:BUILD|FAILURE:|test result:).* FAILED/;

const RUNTIME_FRAME = /^\s*(?:at )?(?:.* \()?node:[\w/]+:\d+:\d+\)?(?: \{)?$/;

/** TAP follows each result with a block of details, which for a pass says nothing. */
const PASSED_DETAILS = /^( *ok \d.*)\n *---\n(?: .*\n){0,20}? *\.{3}$/gm;

/** What a failed command printed, from its first failing line on and without the lines of what passed. */
export function failureIn(output: string): string {
  const all = output.replaceAll('\r\n', '\n').replace(PASSED_DETAILS, '$1').split('\n');
  const lines = all.map((line) => clip(line, 1000)).filter((line) => !PASSING.test(line) && !RUNTIME_FRAME.test(line));
  const marks = FAILING.map((mark) => lines.findIndex((line) => mark.test(line) && !TALLY.test(line)));
  const [marked = -1, worded = -1] = marks;
  // What went wrong may be printed just before the mark.
  const first = marked < 0 || (worded >= 0 && worded < marked && marked - worded <= NEAR_LINES) ? worded : marked;
  if (first < 0) return clipStart((lines.join('\n').trim() || output).trim(), START_CHARS + END_CHARS);
  // A linter names the file on the line above.
  const start = /^\S+\.\w+(?::\d+)?$/.test(lines[first - 1] ?? '') ? first - 1 : first;
  const text = lines.slice(start).join('\n').trim();
  if (text.length <= START_CHARS + END_CHARS) return text;
  return `${clip(text, START_CHARS)}\n${clipStart(text, END_CHARS)}`;
}

/** Task lists write `… && echo PASS || echo FAIL`, which exits with 0 either way. */
export const endsInFail = (output: string): boolean => /(?:^|[^A-Za-z\d])FAIL[.!]?$/.test(output.trimEnd().slice(-20));
