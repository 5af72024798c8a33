// What one item costs in a long imported file, against a short one.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { median, RESULT, until, withRig } from './rig.mjs';
import { intervals, stamp, stampsIn } from './stamps.mjs';

const [FEW, MANY] = [50, 500];
const ROUNDS = 2;
const TEXT = 'As a user, I want this part of the product to work as the design says, so that I can rely on it.';
const APPROVED = JSON.stringify({ type: 'result', is_error: false, result: '<verdict>APPROVED</verdict>' });

/** @param {number} items */
const numbers = (items) => Array.from({ length: items }, (_, n) => n + 1);

/** @param {number} items */
function prd(items) {
  const userStories = numbers(items).map((n) => ({
    id: `US-${n}`,
    title: `Build part ${n}`,
    description: TEXT,
    acceptanceCriteria: [`Part ${n} is shown`, 'It can be saved and opened again', 'Typecheck passes'],
    priority: n,
    passes: false,
    notes: '',
  }));
  return `${JSON.stringify({ project: 'Bench', userStories }, null, 2)}\n`;
}

/** @param {number} items */
function taskList(items) {
  const entries = numbers(items).map(
    (n) =>
      `- [ ] 1.${n} Build part ${n}\n  - **Do**: ${TEXT}\n  - **Files**: src/part-${n}.ts\n  - **Done when**: Part ${n} is shown\n`,
  );
  return `# Tasks\n\n## Phase 1\n\n${entries.join('\n')}`;
}

/**
 * @param {string} name
 * @param {string} file
 * @param {(items: number) => string} textOf
 * @param {number} measured How many items of each import are timed.
 */
const perItem = (name, file, textOf, measured) =>
  withRig(1, async (rig, report) => {
    const stamps = rig.at('stamps');
    rig.standIn(`case $RALPHBOARD_STEP in
  architect) echo '{"type":"result","result":"${TEXT}"}';;
  review) echo '${APPROVED}';;
  *) ${stamp(stamps)}; echo $EPOCHREALTIME > work.txt; echo '${RESULT}';;
esac`);
    await rig.open({ agent: 'claude' });

    /** @param {number} items */
    async function timesIn(items) {
      writeFileSync(join(rig.repo, file), textOf(items));
      rig.bash(`git add . && git commit -qm 'List ${items} items'`);
      writeFileSync(stamps, '');
      const { id } = await rig.call('import.file', { project: rig.project, path: file, settings: {} });
      await rig.call('task.start', { id });
      await until(() => stampsIn(stamps).length > measured);
      await rig.call('task.delete', { id, confirmed: true });
      return intervals(stampsIn(stamps));
    }
    const [few, many] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
    // The first import warms the code up.
    await timesIn(FEW + 1);
    for (let round = 0; round < ROUNDS; round++) {
      few.push(...(await timesIn(FEW)));
      many.push(...(await timesIn(MANY)));
    }
    report(`One item of ${name} of 500, against 50`, median(many), 'ms', { floor: median(few), ratio: 1.2 });
  });

export const prdItem = perItem('a PRD', 'prd.json', prd, 7);
export const listItem = perItem('a task list', 'tasks.md', taskList, 15);
