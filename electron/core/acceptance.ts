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

const commandsIn = (markdown: string): string[] => verifyLines(markdown).map(({ command }) => command);

/** The plan's commands, less those of the steps that a person has settled or given another command. */
function plannedCommands(task: Task, markdown: string): string[] {
  const commands = commandsIn(markdown);
  const overruled = ownItems(task).filter((item) => item.isSettledByPerson || item.verifyWas !== undefined);
  for (const waived of overruled.flatMap(({ planned }) => commandsIn(planned?.text ?? ''))) {
    // Another step may have the same command.
    if (commands.includes(waived)) commands.splice(commands.indexOf(waived), 1);
  }
  return commands;
}

/** Those of the plan as it was approved, and those that an imported list's items have passed one by one. */
export function acceptanceOf(task: Task, settings: Settings): Acceptance {
  const { latest, approval } = task.plan;
  const planned = latest && approval?.version ? plannedCommands(task, latest.markdown) : [];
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
