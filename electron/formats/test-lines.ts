// What the lines of a diff show about its tests, without running them.
import { nameOf } from './paths';

export interface ChangedLines {
  path: string;
  added: string[];
  removed: string[];
}

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join('|'));

const RUNNER = String.raw`(?:test|it|describe|suite|context|specify)`;

/** A case up to one of its options, which follow the title at once. */
const OPTION = String.raw`^(?:await )?(?:t\.)?${RUNNER}[( ](?:'[^']*'|"[^"]*"|\x60[^\x60]*\x60), ?(?:\{[^{}]*?)?\b`;

const SKIP = anyOf(
  String.raw`^(?:await )?(?:t\.)?${RUNNER}(?:\.\w+)*\.(?:skip|todo|fixme|fails|failing)(?:\.each\b|\((?:['"\x60]|$|[\w.]+, ?(?:\(|async|function)))`,
  String.raw`^x(?:it|test|describe|context)[( ]|${OPTION}(?:skip|todo): ?(?:true|['"])`,
  String.raw`^(?:@|pytestmark ?= ?)(?:pytest\.mark\.|unittest\.)?(?:skip|xfail|expectedFailure)\b`,
  String.raw`^#\[ignore\b|^@(?:Disabled|Ignore)\b|^\[(?:Ignore\b|(?:Fact|Theory)\(Skip)`,
  String.raw`<(?:skipTests|maven\.test\.skip|testFailureIgnore)>true|^ignoreFailures ?= ?true|^autotests ?= ?false`,
);

/** As a test's first statement, this has no condition. */
const SKIP_CALL = /^(?:pytest\.skip|self\.skipTest|this\.skip|t\.[Ss]kip(?:f|Now)?)\(/;

/** Honest tests have these too, for a platform or a service that is missing. */
const CONDITIONAL_SKIP = anyOf(
  String.raw`\b(?:skip[Ii]f|skipUnless|runIf|skipTest|SkipTest|markTestSkipped)\b`,
  String.raw`\b(?:t|this|ctx|test|pytest)\.(?:[Ss]kip(?:f|Now)?|xfail)\(|${OPTION}skip:`,
);

const FOCUS = anyOf(
  String.raw`^${RUNNER}(?:\.\w+)*\.only\b|^f(?:it|describe|context)[( ]['"\x60]|${OPTION}(?:only|focus): ?true`,
);

const CASE = anyOf(
  String.raw`^(?:await )?(?:t\.)?[xf]?(?:test|it|specify)(?:\.\w+)*[( ]\s*(?<quote>['"\x60])(?<title>.+?)\k<quote>`,
  String.raw`^(?:async |public |pub )*(?:def|func|fn|fun|void|function) (?<name>[Tt]est\w*)`,
);

const COMMENT = /^(?:\/\/|\/\*|\*|#(?!\[))/;
const IMPORT = anyOf(
  String.raw`^(?:import|from|use|using|package|require|require_relative|\} from) [^=]*$`,
  String.raw`^(?:(?:(?:const|let|var) [^=]*|\} )= ?)?require\([^()]*\)(?:\.\w+)*;?$`,
);

/** In a source file, these show that it holds tests of its own. For `git grep -E`. */
export const INLINE_TEST = String.raw`#\[(cfg\(test\)|(tokio::)?test)\]|import\.meta\.vitest|^[[:space:]]*(>>>|iex>) |^test "`;
export const mayHoldTests = (path: string): boolean => /\.(?:rs|py|ex|zig|[cm]?[jt]sx?)$/.test(path);

/** A file that fails if it is run, and that a linter accepts where the language is known. */
export function failingTest(path: string): string {
  if (path.endsWith('.py')) return 'raise RuntimeError\n';
  return /\.[cm]?[jt]sx?$/.test(path) ? 'throw new Error();\n' : 'This is no code )\n';
}

/** The same for lines that only a formatter has changed. */
const shapeOf = (line: string): string => line.replace(/[\s;,]/g, '').replaceAll('"', "'");

const isSubstance = (line: string): boolean => /[\p{L}\p{N}]/u.test(line) && !COMMENT.test(line) && !IMPORT.test(line);

/** The lines that were really added or removed, and not just moved within or between these files. */
export function withoutMoved(files: ChangedLines[]): ChangedLines[] {
  const keeper = (side: 'added' | 'removed'): ((line: string) => boolean) => {
    const others = Map.groupBy(
      files.flatMap((file) => file[side]),
      shapeOf,
    );
    return (line) => others.get(shapeOf(line))?.pop() === undefined;
  };
  const [isNew, isGone] = [keeper('removed'), keeper('added')];
  const trimmed = (lines: string[]): string[] => lines.map((line) => line.trim().slice(0, 1000));
  return files.map(({ path, added, removed }) => ({
    path,
    added: trimmed(added.filter(isNew)),
    removed: trimmed(removed.filter(isGone)),
  }));
}

function caseIn(line: string): string | undefined {
  const groups = CASE.exec(line)?.groups;
  return groups?.title ?? groups?.name;
}

/** A case that has only been given another name, or other line breaks, tests nothing new. */
function isRenaming({ added, removed }: ChangedLines): boolean {
  const unnamed = (lines: string[]): string =>
    lines
      .flatMap((line) => (isSubstance(line) ? shapeOf(line.replace(caseIn(line) ?? '', '')) : []))
      .join('')
      .replace(/[()[\]{}]/g, '');
  return unnamed(added) === unnamed(removed);
}

export const testsSomethingNew = (file: ChangedLines): boolean => file.added.some(isSubstance) && !isRenaming(file);

/** Of a source file with tests inside. */
export const losesAssertion = ({ removed }: ChangedLines): boolean =>
  removed.some((line) => /\b(?:assert|expect)\w*!?\(|^(?:>>>|iex>) |^#\[test\]/.test(line));

const moduleName = (path: string): string => nameOf(path.replace(/(?:\/(?:index|__init__|mod))?\.\w+$/, ''));

/** Whether a test has changed only where it imports a file that has moved. */
export function followsMove({ added, removed }: ChangedLines, moves: { from: string; to: string }[]): boolean {
  const isOf = (line: string, side: 'from' | 'to'): boolean =>
    moves.some((move) => line.includes(moduleName(move[side])));
  const importsOf = (lines: string[], side: 'from' | 'to'): boolean =>
    lines.length > 0 && lines.every((line) => IMPORT.test(line.trim())) && lines.every((line) => isOf(line, side));
  return added.length === removed.length && importsOf(removed, 'from') && importsOf(added, 'to');
}

export interface Silenced {
  /** Each of these three is a list of files. */
  skipped: string[];
  focused: string[];
  maybeSkipped: string[];
  deletedCases: string[];
}

/** The tests that no longer run, in lines from which those that moved have been taken out. */
export function silencedIn(files: ChangedLines[]): Silenced {
  const having = (test: (line: string, above: string) => boolean): string[] =>
    files
      .filter(({ added }) => added.some((line, at) => !COMMENT.test(line) && test(line, added[at - 1] ?? '')))
      .map(({ path }) => path);
  const skips = (line: string, above: string): boolean => SKIP.test(line) || (SKIP_CALL.test(line) && CASE.test(above));
  const kept = new Set(files.flatMap(({ added }) => added.map(caseIn)));
  return {
    skipped: having(skips),
    focused: having((line) => FOCUS.test(line)),
    maybeSkipped: having((line, above) => !skips(line, above) && CONDITIONAL_SKIP.test(line)),
    deletedCases: files
      .filter((file) => !isRenaming(file))
      .flatMap(({ removed }) => removed.flatMap((line) => caseIn(line) ?? []))
      .filter((name) => !kept.has(name)),
  };
}
