// @vitest-environment happy-dom
import { onlineManager } from '@tanstack/react-query';
import { cleanup, renderHook, waitFor } from '@testing-library/react';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { aCard, main } from '../testing/fake-main';
import { showProject } from './board';
import { useRequest, useTaskRequest, type Loaded } from './use-request';

/** Every read that has been asked for. Each stays under way until the test answers it. */
let reads: PromiseWithResolvers<string>[];

beforeEach(() => {
  reads = [];
  main.answer.mockImplementation(() => {
    reads.push(Promise.withResolvers());
    return reads.at(-1).promise;
  });
});
afterEach(cleanup);

type View = { result: { current: Loaded<unknown> } };

async function answer(view: View, index: number, text: string) {
  reads[index].resolve(text);
  await waitFor(() => expect(view.result.current.data).toBe(text));
}

const showTask = (id: string) => renderHook((id) => useTaskRequest('task.detail', { id }), { initialProps: id });
const change = (id: string) => main.emit({ type: 'card', card: aCard(id) });

test('a burst of changes during a read is followed by exactly one more read', async () => {
  const view = showTask('a');
  // The library treats a first read differently from later ones, so both get a burst.
  for (const index of [0, 1]) {
    for (let n = 0; n < 50; n++) change('a');
    expect(reads).toHaveLength(index + 1);
    await answer(view, index, `answer ${index}`);
    expect(reads).toHaveLength(index + 2);
  }
  await answer(view, 2, 'latest');
  expect(reads).toHaveLength(3);
});

test('a change during a read that fails is followed by another read too', async () => {
  const view = showTask('a');
  change('a');
  reads[0].reject(new Error('No answer'));
  await waitFor(() => expect(reads).toHaveLength(2));
  await answer(view, 1, 'latest');
});

test("the last result stays while it is read again, but never another task's", async () => {
  const view = showTask('a');
  await answer(view, 0, 'about a');
  change('a');
  view.rerender('a');
  expect([reads.length, view.result.current.data]).toEqual([2, 'about a']);
  view.rerender('b');
  expect(view.result.current.data).toBeUndefined();
});

test("a file's diff stays while a newer one is read, but never another file's", async () => {
  const view = renderHook(
    ({ path, to }) => useRequest('changes.patch', { id: 'a', from: '0', to, paths: [path] }, { subject: path }),
    { initialProps: { path: 'one.txt', to: '1' } },
  );
  await answer(view, 0, 'diff of one.txt');
  view.rerender({ path: 'one.txt', to: '2' });
  expect([reads.length, view.result.current.data]).toEqual([2, 'diff of one.txt']);
  view.rerender({ path: 'two.txt', to: '2' });
  expect(view.result.current.data).toBeUndefined();
});

test('a reopened view shows nothing old, even if it was closed during a read', async () => {
  const closed = showTask('a');
  await answer(closed, 0, 'old');
  change('a');
  closed.unmount();

  const reopened = showTask('a');
  expect(reopened.result.current.data).toBeUndefined();
  await answer(reopened, 2, 'new');
});

test('an error takes the place of the result at once, and reload tries again', async () => {
  const view = showTask('a');
  await answer(view, 0, 'old');
  change('a');
  reads[1].reject(new Error('No answer'));
  await waitFor(() => expect(view.result.current.error).toBe('No answer'));
  expect([reads.length, view.result.current.data]).toEqual([2, undefined]);

  view.result.current.reload();
  await answer(view, 2, 'new');
  expect(view.result.current.error).toBeUndefined();
});

test("a part of a split card follows its root's runs, and no other task's", async () => {
  await showProject('project', [aCard('root'), aCard('part', { rootId: 'root' }), aCard('other')]);
  const view = showTask('part');
  await answer(view, 0, 'first');
  main.emit({ type: 'runs', taskId: 'other' });
  expect(reads).toHaveLength(1);
  main.emit({ type: 'runs', taskId: 'root' });
  await answer(view, 1, 'second');
});

test("a request can follow a project's cards", async () => {
  const view = renderHook(() => useRequest('project.cards', { project: 'p' }, { follows: { projectId: 'p' } }));
  await answer(view, 0, 'first');
  main.emit({ type: 'card', card: aCard('a', { projectId: 'other' }) });
  expect(reads).toHaveLength(1);
  main.emit({ type: 'card', card: aCard('b', { projectId: 'p' }) });
  await answer(view, 1, 'second');
});

test('a request that follows nothing is not repeated, and null params ask for nothing', async () => {
  const view = renderHook(() => useRequest('shell.open', { id: 'a' }));
  renderHook(() => useTaskRequest('changes.list', null));
  await answer(view, 0, 'opened');
  change('a');
  expect(reads).toHaveLength(1);
});

test('requests are made while the machine is offline', ({ onTestFinished }) => {
  onlineManager.setOnline(false);
  onTestFinished(() => onlineManager.setOnline(true));
  showTask('a');
  expect(reads).toHaveLength(1);
});
