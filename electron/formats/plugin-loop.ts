/** The Claude Code Ralph plugin loops for as long as this file exists, whatever it says. */
export const PLUGIN_LOOP_FILE = '.claude/ralph-loop.local.md';

/** Sets `active: false` in the front matter. It is edited by line, because it is not always valid YAML. */
export function deactivate(text: string): string {
  const [, open, matter, rest] = /^(\uFEFF?---\r?\n)([\s\S]*?)(^---[\s\S]*)/m.exec(text) ?? [];
  if (open === undefined || matter === undefined || !text.startsWith(open)) return `---\nactive: false\n---\n${text}`;
  const changed = /^active:/m.test(matter)
    ? matter.replace(/^active:.*/m, 'active: false')
    : `active: false\n${matter}`;
  return open + changed + rest;
}
