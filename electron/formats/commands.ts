// What a shell command runs, as far as its words show. It is read, never expanded.

import { tidyPath } from './paths';

const WRAPPERS = /^(?:\w+=.*|env|exec|time|cross-env|then|do|else|if|!)$/;
const INTERPRETER = /(?:^|[/-])(?:sh|bash|zsh|node|python[\d.]*|ruby|perl|php|tsx|ts-node|source|\.)$/;
const LOADS_FILE = /^(?:--require|--import|--loader|--config|-r|-c)$/;
const ENTERS_FOLDER = /^(?:cd|pushd|-C|--prefix|--cwd|--dir|--directory)$/;
const SCRIPT_RUNNER = /^(?:npm|pnpm|yarn|bun|npm-run-all|run-[sp]|turbo|nx|lerna|concurrently|--run)$/;

/** Package managers run these by themselves when they install. */
export const INSTALL_SCRIPTS = ['preinstall', 'install', 'postinstall', 'prepare'];

/** The words of each simple command in a line or a script, beginning with its program. */
export function simpleCommands(script: string): string[][] {
  return script
    .replace(/^\s*#.*/gm, '')
    .split(/[;&|\n()`]/)
    .map(
      (command) =>
        command
          .replace(/^\s*@/, '')
          .replace(/(?<=\s--[\w-]+)=/g, ' ')
          .match(/[^\s"']+/g) ?? [],
    )
    .map((words) => words.slice(words.findIndex((word) => !WRAPPERS.test(word))))
    .filter((words) => words.length > 0);
}

/** Those of these package scripts that the commands run, also through each other or as `pre` and `post` scripts. */
export function scriptsRun(commands: string[], scripts: Record<string, string>): string[] {
  const runBy = (command: string): string[] => {
    const words = simpleCommands(command)
      .filter((each) => each.some((word) => SCRIPT_RUNNER.test(word)))
      .flatMap((each) => each.map((word) => word.replace(/^npm:/, '')));
    const isNamed = (name: string): boolean =>
      words.some((word) => word === name || (word.endsWith('*') && name.startsWith(word.replace(/\*+$/, ''))));
    return Object.keys(scripts).filter((name) => isNamed(name) || isNamed(name.replace(/^(?:pre|post)/, '')));
  };
  const found = new Set(commands.flatMap(runBy));
  for (const name of found) for (const next of runBy(scripts[name] ?? '')) found.add(next);
  return [...found];
}

const TASK_FILES: Record<string, string[]> = {
  make: ['Makefile', 'makefile', 'GNUmakefile'],
  just: ['justfile', 'Justfile'],
  rake: ['Rakefile'],
  task: ['Taskfile.yml', 'Taskfile.yaml'],
};

/** With these, `-c` and `-r` mean something else. */
const PLAIN_READER = /^(?:grep|wc|head|tail|cut|cp|rm|diff|ls|test|g?cc|clang|pip3?)$/;

const following = (flag: RegExp, words: string[]): string[] => words.filter((_, at) => flag.test(words[at - 1] ?? ''));

/** The folders in which some of the commands may run. */
export const foldersEntered = (commands: string[]): string[] => [
  ...new Set(commands.flatMap(simpleCommands).flatMap((words) => following(ENTERS_FOLDER, words).map(tidyPath))),
];

function filesRunBy(words: string[]): string[] {
  const [program = ''] = words;
  const loaded = PLAIN_READER.test(program) ? [] : following(LOADS_FILE, words).filter((word) => /\.\w+$/.test(word));
  const taskFiles = Object.entries(TASK_FILES).flatMap(([tool, files]) => (words.includes(tool) ? files : []));
  const at = words.findIndex((word, index) => INTERPRETER.test(word) && (index === 0 || word !== '.'));
  const rest = at < 0 ? [] : words.slice(at + 1);
  const script = rest.find((word) => !word.startsWith('-') && !loaded.includes(word));
  const flags = rest.slice(0, rest.indexOf(script ?? ''));
  // A file or folder of that name at the top takes the place of the installed module.
  const asModule = flags.includes('-m') ? [`${script}.py`, `${script}/__main__.py`, `${script}/__init__.py`] : null;
  const isOnlyRead = flags.some((flag) => /^(?:--check|-[cen])$/.test(flag));
  const interpreted = script && !isOnlyRead ? (asModule ?? [script]) : [];
  return [...(program.includes('/') ? [program] : []), ...interpreted, ...loaded, ...taskFiles];
}

/** The files that the commands would execute, if they are there. One that they merely look at is not among them. */
export const filesRun = (commands: string[]): string[] => [
  ...new Set(
    commands
      .flatMap(simpleCommands)
      .flatMap(filesRunBy)
      .map((path) => path.replace(/^\.\//, '')),
  ),
];

/** A file that holds further commands. */
export const isShellFile = (path: string): boolean => /(?:^|\/)[^./]+$|\.(?:ba|z)?sh$/.test(path);
