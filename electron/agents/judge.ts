// Reads a command line as a shell would, to tell whether guarded mode allows it, and if not, which rules would.
import { posix } from 'node:path';
import type { Denial } from '@shared/model/phase';
import { readShell, type ShellLine, type ShellWord } from '../formats/shell';
import { packageFolders, ruleFor } from './permissions';

export interface Guard {
  /** The allowed prefixes. */
  commands: string[];
  worktree: string;
  scratch: string;
}

/** These run the command that follows their own options. */
const WRAPPER = /^(?:env|time|timeout|nice|nohup|xargs|command|exec|sudo)$/;
const WRAPPERS_OWN = /^(?:-.*|[\d.]+[smhd]?|\w+=.*|\{\})$/s;
/** A rule for one of these would allow whatever it is given. */
const RUNS_ANYTHING = /(?:^|\/)(?:(?:ba|z|da|fi)?sh|eval|source|\.|ssh|watch|su)$/;
/** For these a rule names the subcommand too, since others publish or delete. */
const HAS_SUBCOMMANDS =
  /^(?:git|gh|glab|docker|podman|kubectl|helm|aws|gcloud|az|terraform|systemctl|brew|apt(?:-get)?)$/;
const CHANGES_FILES = /^(?:rm|rmdir|mv|cp|ln|tee|touch|mkdir|chmod|sed|tar|cd|find|sort|uniq)$/;
const STEERS_PROGRAMS = /^(?:PATH|PWD|IFS|HOME|TMPDIR|CDPATH|(?:BASH_)?ENV|(?:GIT|LD|DYLD)_.*)$/;

const valuesOf = (words: ShellWord[]): string[] => words.map(({ value }) => value);

/** Where the program that does the work stands among the words. */
function programAt(words: string[], from = 0): number {
  if (!WRAPPER.test(words[from] ?? '') && !/^\w+=/.test(words[from] ?? '')) return from;
  const next = words.findIndex((word, index) => index > from && !WRAPPERS_OWN.test(word));
  return next < 0 ? from : programAt(words, next);
}

/** Without the options that only say where git works, or how it prints. */
function plainGit(words: string[]): string[] {
  const [program, option] = words;
  if (program !== 'git') return words;
  if (option === '-C') return plainGit(words.toSpliced(1, 2));
  return option === '--no-pager' ? plainGit(words.toSpliced(1, 1)) : words;
}

function isListed(words: string[], { commands }: Guard): boolean {
  const text = `${plainGit(words).join(' ')} `;
  const starts = [...commands.map((command) => `${command} `), ...packageFolders(commands)];
  return starts.some((start) => text.startsWith(start));
}

/** The same, whatever is put before the program. */
const runsListed = (words: string[], guard: Guard): boolean =>
  isListed(words, guard) || isListed(words.slice(programAt(words)), guard);

/** All that a word may stand for. Null if only running the line would tell. */
function meaningsOf({ value, expansions }: ShellWord, line: ShellLine, guard: Guard): string[] | null {
  let meanings = [value];
  for (const text of new Set(expansions)) {
    const name = /^\$\{?(\w+)\}?$/.exec(text)?.[1];
    const set = line.variables.filter(([each]) => each === name).map(([, word]) => word);
    const known =
      name === 'TMPDIR' ? [guard.scratch] : set.some((word) => word.expansions.length > 0) ? [] : valuesOf(set);
    if (known.length === 0 || meanings.length * known.length > 1000) return null;
    meanings = meanings.flatMap((meaning) => known.map((each) => meaning.replaceAll(text, () => each)));
  }
  return meanings;
}

function staysInside(word: string, { worktree, scratch }: Guard): boolean {
  const path = word.replace(/^--?[\w-]+=|^-\w(?=[/~.])/, '');
  if (path.startsWith('~') || /(?:^|\/)\.(?:git|claude)(?:\/|$)/.test(path.replace(worktree, ''))) return false;
  const whole = posix.resolve(worktree, path);
  return (
    /^\/dev\/(?:null|std(?:in|out|err))$/.test(whole) ||
    [worktree, scratch].some((folder) => `${whole}/`.startsWith(`${folder}/`))
  );
}

/** Agents keep notes and output in a file of this kind, whatever `TMPDIR` says. */
const isTempFile = (path: string): boolean => /^\/tmp\/[\w-]+\.\w+$/.test(path);

function isHarmless(command: ShellWord[], line: ShellLine, guard: Guard): boolean {
  const all = valuesOf(command);
  const at = programAt(all);
  const [program = '', ...args] = all.slice(at);
  const changesFiles = CHANGES_FILES.test(program);
  if (
    all
      .slice(0, at)
      .some((word) => word === 'sudo' || (word.includes('=') && STEERS_PROGRAMS.test(word.split('=')[0] ?? '')))
  )
    return false;
  if (changesFiles && (all.includes('xargs') || args.length === 0 || args.some((arg) => /^-(?:$|exec|ok)/.test(arg))))
    return false;
  const areArgsInside = command.slice(at + 1).every((word, index) => {
    const isPlace = changesFiles || args[index - 1] === '-C';
    const meanings = meaningsOf(word, line, guard);
    return meanings?.every((each) => staysInside(each, guard) || (!isPlace && isTempFile(each))) ?? !isPlace;
  });
  return areArgsInside && command[at]?.expansions.length === 0 && !program.includes('..') && runsListed(all, guard);
}

/** Whether the line is made only of allowed commands, and names nothing outside the worktree and the scratch folder. */
export function isAllowed(text: string, guard: Guard): boolean {
  const line = readShell(text);
  if (!line || line.variables.some(([name]) => STEERS_PROGRAMS.test(name))) return false;
  const mayRedirect = (word: ShellWord): boolean =>
    meaningsOf(word, line, guard)?.every((path) => staysInside(path, guard) || isTempFile(path)) ?? false;
  return line.redirects.every(mayRedirect) && line.commands.every((command) => isHarmless(command, line, guard));
}

/** The narrowest prefix that covers a command. Null if every prefix would also cover others of any kind. */
function prefixFor(all: string[]): string | null {
  const at = programAt(all);
  const [program = '', next = '', third = ''] = plainGit(all.slice(at));
  const needsNext = HAS_SUBCOMMANDS.test(posix.basename(program)) || RUNS_ANYTHING.test(program);
  const own = !needsNext ? [program] : /^(?:gh|glab)$/.test(program) ? [program, next, third] : [program, next];
  const words = [...all.slice(0, at), ...own];
  const isPlain =
    words.every((word) => /^[\w./:=@+%-]+$/.test(word)) && !own.slice(1).some((word) => word.startsWith('-'));
  return isPlain && !WRAPPER.test(program) && program !== 'eval' ? words.join(' ') : null;
}

const NO_RULE =
  'No rule covers it: it reaches outside the worktree, or hides what it runs. The sandbox can run such commands.';

export const denialWith = (action: string, rules: string[]): Denial => ({
  action,
  rule: rules[0] ?? '',
  rules,
  ...(rules.length === 0 && { remark: NO_RULE }),
});

/** For a line that was denied, a rule for each of its commands that is not allowed yet. */
export function commandDenial(action: string, guard: Guard): Denial {
  const commands = readShell(action)?.commands.map(valuesOf) ?? [];
  const unlisted = commands.filter((words) => !runsListed(words, guard));
  // Some CLIs match only text, so for them `timeout 60 npm` is another command than `npm`.
  const prefixes = (unlisted.length > 0 ? unlisted : commands.filter((words) => !isListed(words, guard))).map(
    prefixFor,
  );
  const known = prefixes.filter((prefix) => prefix !== null);
  return denialWith(action, known.length < prefixes.length ? [] : [...new Set(known.map(ruleFor))]);
}
