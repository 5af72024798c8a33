import { expect, test } from 'vitest';
import { readDocument } from '../../formats/document';
import { withItem } from '../task';
import { after, context, finished, flow, task } from '../testing/fixtures';
import { viewOf } from '../view';

const known = context({ checks: ['test'] });
const itemsIn = (text) => readDocument(text, 'tasks.md').items;
const LIST = '- [ ] 1.1 Rows\n- [ ] 1.2 Header\n  - **Verify**: `ls a`\n- [ ] 1.3 Footer\n';
const imported = () => task({ flow: flow('tasks', { items: itemsIn(LIST) }) });
const withRowsBuilt = (from) => withItem(from, '1.1', { status: 'complete', mergedAt: 'c' });

const changed = (from, text, was = LIST) =>
  after(from, known, {
    type: 'source-read',
    source: { ...from.flow.source, text },
    before: itemsIn(was),
    after: itemsIn(text),
    spec: { before: '', after: '' },
  });
const shown = ({ flow: { items } }) => items.map(({ id, title, status }) => `${id} ${title} ${status}`);

test('an item that is put in front takes nothing from the one whose number it gets', () => {
  const text = '- [ ] 1.1 Schema\n- [ ] 1.2 Rows\n- [ ] 1.3 Header\n  - **Verify**: `ls a`\n- [ ] 1.4 Footer\n';
  expect(shown(changed(withRowsBuilt(imported()), text))).toEqual([
    '1.1-2 Schema pending',
    '1.1 Rows complete',
    '1.2 Header pending',
    '1.3 Footer pending',
  ]);
});

test('the notice of a change names items by their titles, and none that only has another number', () => {
  const { notices } = changed(
    imported(),
    '- [ ] 1.1 Icons\n- [ ] 1.2 Rows\n- [ ] 1.3 Header\n  - **Verify**: `ls a`\n',
  );
  expect(notices[0].message).toBe('f has changed, and the card follows it. Items added: “Icons”; removed: “Footer”.');
});

test('a built item that is reworded is opened again, and one that is pruned stays', () => {
  const built = withRowsBuilt(imported());
  expect(shown(changed(built, LIST.replace('Rows', 'Sorted rows')))[0]).toBe('1.1 Sorted rows pending');
  expect(shown(changed(built, '- [ ] 1.3 Footer\n'))).toEqual(['1.1 Rows complete', '1.3 Footer pending']);
});

test('the item in hand is set aside if it is removed, and left as it is if it is ticked', () => {
  const running = after(imported(), known, { type: 'start' });
  expect(changed(running, LIST.replace('- [ ] 1.1 Rows\n', '')).jobs).toMatchObject([
    { step: 'set-aside', itemId: '1.1' },
  ]);
  expect(changed(running, LIST.replace('[ ]', '[x]')).jobs).toMatchObject([{ step: 'build', itemId: '1.2' }]);
  expect(changed(running, `${LIST}- [ ] 1.4 More\n`).jobs).toEqual(running.jobs);
});

test('a corrected command holds until the file changes that command', () => {
  const corrected = after(imported(), known, { type: 'set-verify', itemId: '1.2', command: 'ls b' });
  const commandAfter = (text) => changed(corrected, text).flow.items[1].verify;
  expect([commandAfter(LIST.replace('Header', 'Heading')), commandAfter(LIST.replace('ls a', 'ls c'))]).toEqual([
    'ls b',
    'ls c',
  ]);
});

test('finished work stays verified, says what it lacks, and builds that when asked', () => {
  const items = itemsIn(LIST).map((item) => ({ ...item, status: 'complete' }));
  const grown = changed(finished({ flow: flow('tasks', { items }) }), `${LIST}- [ ] 1.4 More\n`);
  expect(viewOf(grown, known)).toMatchObject({
    verification: 'verified',
    jobs: [],
    evidence: { warnings: [expect.stringContaining('1.4 (More)')] },
  });
  expect(after(grown, known, { type: 'resume' }).jobs).toMatchObject([{ step: 'build', itemId: '1.4' }]);
});

test('an item that is gone from the file for a moment is built when it is back', () => {
  const without = LIST.replace('- [ ] 1.1 Rows\n', '');
  const gone = changed(after(imported(), known, { type: 'start' }), without);
  expect(changed(gone, LIST, without).jobs).toMatchObject([{ step: 'build', itemId: '1.1' }]);
  const skipped = after(imported(), known, { type: 'set-status', itemId: '1.1', status: 'skipped' });
  expect(shown(changed(changed(skipped, without), LIST, without))[0]).toBe('1.1 Rows skipped');
});

test.each(['complete', 'skipped'])('a new item in the place of one that was %s by hand is open', (status) => {
  const settled = after(imported(), known, { type: 'set-status', itemId: '1.1', status });
  expect(shown(changed(settled, LIST.replace('Rows', 'Encrypt passwords')))[0]).toBe('1.1 Encrypt passwords pending');
});

test('a merge asks first if an item was reworded after it was built', () => {
  const items = itemsIn(LIST).map((item) => ({ ...item, status: 'complete', mergedAt: 'c', commits: [['b', 'c']] }));
  const reworded = changed(finished({ flow: flow('tasks', { items }) }), LIST.replace('Rows', 'Sorted rows'));
  expect(() => after(reworded, known, { type: 'merge' })).toThrow(/changed.*1\.1/);
});

test('a built item that is given another command has to pass that', () => {
  const items = itemsIn(LIST).map((item) => ({ ...item, status: 'complete', mergedAt: 'c' }));
  const corrected = after(finished({ flow: flow('tasks', { items }) }), known, {
    type: 'set-verify',
    itemId: '1.2',
    command: 'ls b',
  });
  expect(corrected.jobs).toMatchObject([{ step: 'check', itemId: '1.2' }]);
});

test('the evidence names items that left the file, and those that only an agent says are done', () => {
  const [rows, header, footer] = itemsIn(LIST);
  const items = [
    ...[rows, header].map((item) => ({ ...item, changedNothing: true, status: 'complete', mergedAt: 'c' })),
    footer,
  ];
  const shrunk = changed(finished({ flow: flow('tasks', { items }) }), '- [ ] 1.1 Rows\n');
  expect(viewOf(shrunk, known).evidence.warnings).toEqual([
    'Taken off the list, and not built: 1.3 (Footer)',
    'Taken off the list, but built: 1.2 (Header)',
    'Said to be done, though its runs changed nothing: 1.1 (Rows)',
  ]);
});

test('a rewind takes out a built item that has left the file, and does not build it again', () => {
  const items = itemsIn(LIST).map((item) => ({ ...item, status: 'complete', mergedAt: 'c' }));
  const pruned = changed(finished({ flow: flow('tasks', { items }) }), LIST.replace('- [ ] 1.3 Footer\n', ''));
  const result = {
    before: 'c',
    head: { commit: 'b', hasEdits: false },
    plan: null,
    builtFrom: null,
    undone: ['1.2', '1.3'],
  };
  const rewound = after(
    pruned,
    known,
    { type: 'rewind', target: 'b', iteration: 1 },
    { type: 'job-ended', jobId: 1, result },
  );
  expect(shown(rewound)).toEqual(['1.1 Rows complete', '1.2 Header pending', '1.3 Footer skipped']);
});
