import type { Item } from '@shared/model/item';
import type { Settings } from '@shared/model/settings';
import { member, parseJson, propertiesOf, textOf } from './json';

export const RALPH_STATE_FILE = '.ralph-state.json';

/** Applies what smart-ralph's `.ralph-state.json` records, so that half-finished work goes on where it was. */
export function applyRalphState(
  text: string,
  items: Item[],
): { items: Item[]; settings: Partial<Settings>; iterationsSpent: number } {
  const root = parseJson(text);
  const positive = (key: string): number | undefined => {
    const value = Number(textOf(member(root, key)));
    return Number.isInteger(value) && value > 0 ? value : undefined;
  };
  const settings: Partial<Settings> = {};
  for (const key of ['maxTaskIterations', 'maxGlobalIterations'] as const) {
    if (positive(key)) settings[key] = positive(key);
  }
  const recovery = member(root, 'recoveryMode');
  if (recovery?.type === 'boolean') settings.recoveryMode = recovery.value;

  const fixMap = member(root, 'fixTaskMap');
  const fixes = new Map((fixMap ? propertiesOf(fixMap) : []).map(({ key, value }) => [key, value]));
  const current = items.find(({ status }) => status !== 'complete');
  const resumed = items.map((item) => {
    const record = fixes.get(item.id);
    return {
      ...item,
      fixes: Number(record && textOf(member(record, 'attempts'))) || 0,
      feedback: (record && textOf(member(record, 'lastError'))) || null,
      attempts: item === current ? (positive('taskIteration') ?? 1) - 1 : 0,
    };
  });
  return { items: resumed, settings, iterationsSpent: (positive('globalIteration') ?? 1) - 1 };
}

/** The `specs_dirs` of `.claude/ralph-specum.local.md`, written inline or as a YAML list. */
export function specFoldersIn(text: string): string[] {
  const value = /^specs_dirs:(.*(?:\r?\n\s+-.*)*)/m.exec(text)?.[1] ?? '';
  return value
    .split(/,|\n\s+-/)
    .map((entry) => entry.replace(/^[\s["']+|[\s\]"']+$/g, ''))
    .filter(Boolean);
}
