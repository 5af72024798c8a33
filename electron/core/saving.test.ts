import { expect, test } from 'vitest';
import { LIMITS } from '@shared/limits';
import { DEFAULT_SETTINGS } from '@shared/settings';
import { afterCommitAttempt } from './commit-errors';
import { newTask } from './new-task';
import { splitAtLimit } from './saving';

const bundle = (path, bytes, files = 1) => ({ path, bytes, files: Array(files).fill(path) });
const unsavedOf = (...bundles) => splitAtLimit(bundles).unsaved.map(({ path }) => path);

test('what is too large or too many does not crowd out the rest', () => {
  expect(unsavedOf(bundle('data/', LIMITS.savedBytes), bundle('notes', 1))).toEqual(['data/']);
  expect(unsavedOf(bundle('many/', 0, LIMITS.savedFiles + 1), bundle('notes', 1))).toEqual(['many/']);
  expect(unsavedOf(bundle('data/', LIMITS.savedBytes, LIMITS.savedFiles))).toEqual([]);
});

test.each([
  [['a', 'a'], 'commit-refused'],
  [['a', 'b', 'c'], undefined],
  [['a', 'b', 'c', 'd'], 'commit-refused'],
  [['a', null, 'a'], undefined],
])('commits refused with %j stop the task as %s', (words, reason) => {
  const attempt = (task, message) =>
    afterCommitAttempt(task, message && { kind: 'refused', message }, DEFAULT_SETTINGS);
  const task = words.reduce(attempt, newTask({ id: 't', projectId: 'p', createdAt: 0, brief: { title: 'T' } }));
  expect(task.stop?.cause.reason).toBe(reason);
});
