// @vitest-environment happy-dom
import { expect, test } from 'vitest';
import { aCard } from '../testing/fake-main';
import { isShown, type Criteria } from './filters';

const CARDS = [
  aCard('new', { title: 'Fix the Login' }),
  aCard('running', { column: 'building', ralphStatus: 'building', activity: 'running', workflow: 'pipeline' }),
  aCard('queued', { column: 'building', ralphStatus: 'building', activity: 'queued' }),
  aCard('failed', { column: 'building', ralphStatus: 'failed', stop: { reason: 'timeout', message: '' } }),
  aCard('finished', { column: 'review', ralphStatus: 'completed' }),
];

const shown = (criteria: Partial<Criteria>) =>
  CARDS.filter((card) => isShown(card, { filter: 'all', text: '', specMatches: new Set(), ...criteria })).map(
    ({ id }) => id,
  );

test.each([
  ['all', ['new', 'running', 'queued', 'failed', 'finished']],
  ['needs-you', ['failed', 'finished']],
  ['active', ['running', 'queued']],
  ['failed', ['failed']],
  ['pipeline', ['running']],
] as const)('the filter %s shows %j', (filter, ids) => expect(shown({ filter })).toEqual(ids));

test('a search finds titles in any case, and specs, within the filter', () => {
  const search = { text: 'login', specMatches: new Set(['queued']) };
  expect(shown(search)).toEqual(['new', 'queued']);
  expect(shown({ ...search, filter: 'active' })).toEqual(['queued']);
});
