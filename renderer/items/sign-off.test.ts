// @vitest-environment happy-dom
import { expect, test } from 'vitest';
import { main } from '../testing/fake-main';
import { signOff } from './sign-off';

test('a signoff is refused if the PRD is no longer what is shown', async () => {
  const itemsWith = (body) => [{ title: 'Store it', body, approach: 'In one table' }];
  const resumes = () => main.answer.mock.calls.filter(([method]) => method === 'task.resume');
  main.answer.mockReturnValue({ task: { ownItems: itemsWith('In SQLite') } });

  await expect(signOff('t', itemsWith('In Postgres'))).rejects.toThrow('just changed');
  expect(resumes()).toHaveLength(0);
  await signOff('t', itemsWith('In SQLite'));
  expect(resumes()).toHaveLength(1);
});
