import type { ReactNode } from 'react';
import { UI_COMMANDS } from '@shared/bridge';
import { COMMANDS } from '@shared/commands';
import { MODIFIER } from '../state/api';
import { Dialog, SUBMIT_KEYS } from '../ui/Dialog';
import { Keys } from '../ui/States';
import { keysOf } from './commands';

const GROUPS: Record<string, (string | undefined)[][]> = {
  Anywhere: [
    ...UI_COMMANDS.filter(keysOf).map((name) => [COMMANDS[name].label, keysOf(name)]),
    ['Confirm a dialog', SUBMIT_KEYS],
  ],
  'On a card': [
    ['Go to another card', 'Arrows'],
    ['Open it', 'Enter'],
    ['Pick it up, and drop it', 'Space'],
    ['Open its menu', 'M'],
    ['Review it in the whole window', 'R'],
    ['Select it, or not', 'X'],
    ['Select on, up or down', 'Shift+Arrows'],
    ['Select its column', `${MODIFIER}+A`],
    ['Delete it', 'Delete'],
    ['Undo the last delete', `${MODIFIER}+Z`],
    ['Close the pane, or end a drag', 'Esc'],
    ['Save the spec', `${MODIFIER}+S`],
    ['Leave a terminal', 'F6'],
  ],
  'In a review': [
    ['Next and previous file', 'J  K'],
    ['Next and previous finding', 'N  P'],
    ['Next and previous card', ']  ['],
    ['Viewed, or not', 'V'],
    ['Since you last looked', 'S'],
    ['Say what should change', 'C'],
    ['Finish or merge', 'M'],
    ['Back to the board', 'Esc'],
  ],
};

export const Shortcuts = (): ReactNode => (
  <Dialog size="large" title="Keyboard shortcuts">
    <div tabIndex={0} role="group" aria-label="Keys" className="grid grid-cols-3 gap-6 outline-none">
      {Object.entries(GROUPS).map(([heading, rows]) => (
        <section key={heading}>
          <h3 className="label mb-2">{heading}</h3>
          <dl>
            {rows.map(([label, keys]) => (
              <div key={label} className="flex justify-between gap-2 py-1">
                <dt>{label}</dt>
                <dd className="whitespace-pre">
                  <Keys>{keys}</Keys>
                </dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
    </div>
  </Dialog>
);
