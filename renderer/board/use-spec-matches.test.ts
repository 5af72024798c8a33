// @vitest-environment happy-dom
import { act, renderHook } from '@testing-library/react';
import { expect, test, vi } from 'vitest';
import { main } from '../testing/fake-main';
import { useSpecMatches } from './use-spec-matches';

vi.stubGlobal('IS_REACT_ACT_ENVIRONMENT', true);

test('only the matches of the current search are used, in whatever order the answers come', async () => {
  const searches = { lo: Promise.withResolvers(), login: Promise.withResolvers() };
  main.answer.mockImplementation((_method, { text }) => searches[text].promise);
  const view = renderHook((text) => useSpecMatches('project', text), { initialProps: 'lo' });
  view.rerender('login');
  await act(async () => searches.login.resolve(['a']));
  await act(async () => searches.lo.resolve(['a', 'b']));
  expect(view.result.current).toEqual(['a']);

  view.rerender('');
  expect(view.result.current).toBeUndefined();
  expect(main.answer).toHaveBeenCalledTimes(2);
});
