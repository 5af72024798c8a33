// A manifest holds both what is installed, which new code may need, and how the checks run, which it must not bend.
import { z } from 'zod';
import { INSTALL_SCRIPTS, scriptsRun } from './commands';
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

const restorePackage: Restore = (before, after, commands) => {
  const [old = {}, now = {}] = [before, after].map((text) => parseJsonAs(anyObject, text) ?? {});
  const [oldScripts, newScripts] = [packageScripts(before), packageScripts(after)];
  const run = [...scriptsRun(commands, { ...newScripts, ...oldScripts }), ...INSTALL_SCRIPTS];
  // A script that the checks ask for by name, and that the base lacks, has no older version to hold it to.
  const isFirst = (name: string): boolean =>
    !isRealScript(oldScripts[name]) && !/^(?:pre|post)/.test(name) && !INSTALL_SCRIPTS.includes(name);
  const scripts = [...new Set(run)].filter((name) => oldScripts[name] !== newScripts[name] && !isFirst(name));
  const keys = RUNNER_KEYS.filter((key) => JSON.stringify(old[key]) !== JSON.stringify(now[key]));
  const restored = {
    ...now,
    ...Object.fromEntries(keys.map((key) => [key, old[key]])),
    scripts: { ...newScripts, ...Object.fromEntries(scripts.map((name) => [name, oldScripts[name]])) },
  };
  return {
    text: `${JSON.stringify(restored, null, 2)}\n`,
    hasScript: scripts.length > 0,
    changes: [...scripts.map((name) => `the "${name}" script`), ...keys.map((key) => `"${key}"`)],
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

const BY_NAME = new Map([
  ['package.json', restorePackage],
  ['pyproject.toml', restoreSections],
  ['setup.cfg', restoreSections],
]);

/** How to put a manifest's settings for the checks back, if it is of a kind in which they can be told apart. */
export const restorerFor = (path: string): Restore | undefined => BY_NAME.get(nameOf(path));
