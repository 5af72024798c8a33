import { z } from 'zod';
import { parseJsonAs } from './json-text';

const byName = z.record(z.string(), z.unknown()).catch({});
const manifest = z.object({ scripts: byName, dependencies: byName, devDependencies: byName });

/** The scripts of a package.json. A file that is not valid has none, and a script that is not text is left out. */
export function packageScripts(text: string): Record<string, string> {
  const scripts = Object.entries(parseJsonAs(manifest, text)?.scripts ?? {});
  return Object.fromEntries(scripts.filter((script): script is [string, string] => typeof script[1] === 'string'));
}

/** Whether a package.json names anything to install. */
export function hasDependencies(text: string): boolean {
  const found = parseJsonAs(manifest, text);
  return Object.keys({ ...found?.dependencies, ...found?.devDependencies }).length > 0;
}

/** `npm init` writes a test script that only fails. */
export const isRealScript = (script = ''): boolean => script !== '' && !script.includes('no test specified');

/** A package.json as far as it matters to an install: without the scripts, apart from those that are named. */
export function withOnlyScripts(text: string, names: string[]): string {
  const scripts = packageScripts(text);
  return JSON.stringify({ ...parseJsonAs(byName, text), scripts: names.map((name) => scripts[name]) });
}
