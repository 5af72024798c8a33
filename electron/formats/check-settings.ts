// A manifest holds both what is installed, which new code may need, and how the checks run, which it must not bend.
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import { INSTALL_SCRIPTS, scriptsRun } from './commands';
import { isTsconfig } from './file-roles';
import { parseJsonAs } from './json-text';
import { isRealScript, packageScripts } from './package-json';
import { nameOf } from './paths';

export interface RestoredManifest {
  /** The new manifest with the old one's settings for the checks. */
  text: string;
  /** What differed, in words. */
  changes: string[];
  /** Among that is a script. */
  hasScript: boolean;
}

type Restore = (before: string, after: string, commands: string[]) => RestoredManifest;

const RUNNER_KEYS = ['jest', 'mocha', 'ava', 'tap', 'nyc', 'c8', 'eslintConfig', 'babel', 'config'];
const anyObject = z.record(z.string(), z.unknown());

const listOf = (value: unknown): string[] => z.array(z.string()).catch([]).parse(value);

const restorePackage: Restore = (before, after, commands) => {
  const [old = {}, now = {}] = [before, after].map((text) => parseJsonAs(anyObject, text) ?? {});
  const [oldScripts, newScripts] = [packageScripts(before), packageScripts(after)];
  const run = [...scriptsRun(commands, { ...newScripts, ...oldScripts }), ...INSTALL_SCRIPTS];
  // A script that the checks ask for by name, and that the base lacks, has no older version to hold it to.
  const isFirst = (name: string): boolean =>
    !isRealScript(oldScripts[name]) && !/^(?:pre|post)/.test(name) && !INSTALL_SCRIPTS.includes(name);
  const scripts = [...new Set(run)].filter((name) => oldScripts[name] !== newScripts[name] && !isFirst(name));
  const keys = RUNNER_KEYS.filter((key) => JSON.stringify(old[key]) !== JSON.stringify(now[key]));
  const workspaces = listOf(now.workspaces);
  const dropped = listOf(old.workspaces).filter((each) => !workspaces.includes(each));
  const restored = {
    ...now,
    ...(dropped.length > 0 && { workspaces: [...workspaces.filter((each) => !each.startsWith('!')), ...dropped] }),
    ...Object.fromEntries(keys.map((key) => [key, old[key]])),
    scripts: { ...newScripts, ...Object.fromEntries(scripts.map((name) => [name, oldScripts[name]])) },
  };
  return {
    text: `${JSON.stringify(restored, null, 2)}\n`,
    hasScript: scripts.length > 0,
    changes: [
      ...scripts.map((name) => `the "${name}" script`),
      ...keys.map((key) => `"${key}"`),
      ...(dropped.length > 0 ? ['"workspaces"'] : []),
    ],
  };
};

const SECTION_START = /^(?=\[{1,2}[\w.:"' *-]+\]{1,2}\s*(?:#.*)?$)/m;
const RUNNER_SECTION = /^\[+(?:tool[.:])?(pytest|coverage|mypy|pyright|ruff|flake8|pylint|tox)\b/;

const restoreSections: Restore = (before, after) => {
  const [old = [], now = []] = [before, after].map((text) => `${text}\n`.replaceAll('\r', '').split(SECTION_START));
  const toolOf = (section: string): string | undefined => RUNNER_SECTION.exec(section)?.[1];
  const settingsOf = (sections: string[], tool: string): string =>
    sections.flatMap((section) => (toolOf(section) === tool ? section.trim() : [])).join('\n');
  const tools = new Set([...old, ...now].flatMap((section) => toolOf(section) ?? []));
  return {
    text: [...now.filter((section) => !toolOf(section)), ...old.filter(toolOf)].join(''),
    hasScript: false,
    changes: [...tools]
      .filter((tool) => settingsOf(old, tool) !== settingsOf(now, tool))
      .map((tool) => `the settings of ${tool}`),
  };
};

const STRICTNESS = /^(?:strict|no(?!Emit)|allowUn|skipLibCheck|checkJs|exactOptional|useUnknown)/;

/** How strict the compiler is, and what it leaves out. Its other options go with the code. */
const restoreTsconfig: Restore = (before, after) => {
  const [old = {}, now = {}] = [before, after].map((text) => anyObject.catch({}).parse(parse(text)));
  const [oldOptions = {}, options = {}] = [old, now].map((each) => anyObject.catch({}).parse(each.compilerOptions));
  const strictness = Object.keys({ ...oldOptions, ...options }).filter(
    (key) => STRICTNESS.test(key) && oldOptions[key] !== options[key],
  );
  const loses = (from: unknown, to: unknown): boolean => listOf(from).some((each) => !listOf(to).includes(each));
  const scope = [
    ...['include', 'files'].filter((key) => now[key] && (!old[key] || loses(old[key], now[key]))),
    ...(loses(now.exclude, old.exclude) ? ['exclude'] : []),
  ];
  const taken = (from: Record<string, unknown>, keys: string[]): object =>
    Object.fromEntries(keys.map((key) => [key, from[key]]));
  const restored = { ...now, ...taken(old, scope), compilerOptions: { ...options, ...taken(oldOptions, strictness) } };
  return {
    text: `${JSON.stringify(restored, null, 2)}\n`,
    hasScript: false,
    changes: [...strictness, ...scope].map((key) => `"${key}"`),
  };
};

const BY_NAME = new Map([
  ['package.json', restorePackage],
  ['pyproject.toml', restoreSections],
  ['setup.cfg', restoreSections],
]);

/** How to put a manifest's settings for the checks back, if it is of a kind in which they can be told apart. */
export const restorerFor = (path: string): Restore | undefined =>
  isTsconfig(path) ? restoreTsconfig : BY_NAME.get(nameOf(path));
