import type { Settings } from '@shared/model/settings';
import type { Task } from '@shared/model/task';
import { verifyLines } from '../formats/verify-lines';
import { mayRunAnything } from './settings';
import { ownItems } from './task';

/** The `Verify:` commands by which the whole work is judged. */
export interface Acceptance {
  commands: string[];
  /** Those of the plan that are not run, since nobody who could have run them has agreed to that. */
  withheld: string[];
  /** For those of an imported list's items, the commit that finished the item. */
  builtAt: Map<string, string>;
}

/** In test-first task lists, such an item is verified by a test that fails, until the next one makes it pass. */
const HOLDS_ONLY_THEN = /\[RED\]/;

/** Those of the plan as it was approved, and those that an imported list's items have passed one by one. */
export function acceptanceOf(task: Task, settings: Settings): Acceptance {
  const { latest, approval } = task.plan;
  const commandsIn = (markdown: string): string[] => verifyLines(markdown).map(({ command }) => command);
  const waived = ownItems(task).flatMap((item) =>
    item.isSettledByPerson && item.planned ? commandsIn(item.planned.text) : [],
  );
  const planned =
    latest && approval?.version ? commandsIn(latest.markdown).filter((each) => !waived.includes(each)) : [];
  const ofItems = ownItems(task).flatMap(({ verify, mergedAt, title, isSettledByPerson }) =>
    verify && mergedAt && !isSettledByPerson && !HOLDS_ONLY_THEN.test(title) ? [[verify, mergedAt] as const] : [],
  );
  const isAgreed = approval?.by === 'person' || mayRunAnything(task, 'build', settings);
  return {
    commands: [...new Set([...(isAgreed ? planned : []), ...ofItems.map(([command]) => command)])],
    builtAt: new Map(ofItems),
    withheld: isAgreed ? [] : [...new Set(planned)],
  };
}
