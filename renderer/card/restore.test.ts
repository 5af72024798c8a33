// @vitest-environment happy-dom
import { toast } from 'sonner';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { aCard, main } from '../testing/fake-main';
import { onKeyDown } from '../app/commands';
import { deleteTask } from './actions';
import { actOn } from './several';

const restored = () =>
  main.answer.mock.calls.flatMap(([method, { id, ids, action }]) => {
    if (action?.kind === 'restore') return ids;
    return method === 'task.restore' ? id : [];
  });

async function pressUndo() {
  onKeyDown({ key: 'z', ctrlKey: true, target: document.body });
  await new Promise((done) => setTimeout(done));
}

beforeEach(() => {
  main.answer.mockReset();
  main.answer.mockImplementation((method, { ids }) => method === 'batch.run' && ids.map((id) => ({ task: { id } })));
});

test('Ctrl+Z brings back the cards that were deleted together, once, and not one from before', async () => {
  await deleteTask(aCard('earlier'));
  await actOn([aCard('a'), aCard('b')], { kind: 'delete' });
  await pressUndo();
  await pressUndo();
  expect(restored()).toEqual(['a', 'b']);
});

test('Ctrl+Z waits for a delete whose worktree is still being removed', async () => {
  await deleteTask(aCard('earlier'));
  const removing = Promise.withResolvers();
  main.answer.mockReturnValueOnce(removing.promise);
  void deleteTask(aCard('slow'));
  await pressUndo();
  expect(restored()).toEqual([]);
  removing.resolve(null);
  await expect.poll(restored).toEqual(['slow']);
});

test('a delete that is refused leaves Ctrl+Z with the one before', async () => {
  await deleteTask(aCard('earlier'));
  main.answer.mockRejectedValueOnce(new Error('No'));
  await deleteTask(aCard('kept'));
  await pressUndo();
  expect(restored()).toEqual(['earlier']);
});

test('a card that cannot be restored is named, and does not keep the others in the trash', async () => {
  const told = vi.spyOn(toast, 'error');
  await actOn([aCard('a'), aCard('b')], { kind: 'delete' });
  main.answer.mockReturnValueOnce([
    { task: { id: 'a', title: 'A' }, failure: { message: 'No.' } },
    { task: { id: 'b' } },
  ]);
  await pressUndo();
  expect(restored()).toEqual(['a', 'b']);
  expect(told.mock.lastCall[0]).toBe('Restored 1 card of 2.\n“A”: No.');
});

test('a request about several cards that takes a while says so until it is over', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const [shown, dismissed] = [vi.spyOn(toast, 'loading'), vi.spyOn(toast, 'dismiss')];
  const answer = Promise.withResolvers();
  main.answer.mockReturnValueOnce(answer.promise);
  const deleting = actOn([aCard('a'), aCard('b')], { kind: 'delete' });
  await vi.advanceTimersByTimeAsync(500);
  expect(shown).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1000);
  expect(shown).toHaveBeenCalledExactlyOnceWith('Deleting 2 cards…');
  answer.resolve([]);
  await deleting;
  expect(dismissed).toHaveBeenCalledWith(shown.mock.results[0].value);
});

test('Undo restores once, however often it is asked for while that is under way', async () => {
  const [told, dismissed] = [vi.spyOn(toast, 'success'), vi.spyOn(toast, 'dismiss')];
  await actOn([aCard('a'), aCard('b')], { kind: 'delete' });
  const { id, action } = told.mock.lastCall[1];
  const answer = Promise.withResolvers();
  main.answer.mockReturnValueOnce(answer.promise);
  await pressUndo();
  action.onClick();
  answer.resolve([]);
  expect(restored()).toEqual(['a', 'b']);
  expect(dismissed).toHaveBeenCalledWith(id);
});
