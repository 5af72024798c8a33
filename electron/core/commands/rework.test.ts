import { expect, test } from 'vitest';
import { attachmentPath } from '@shared/attachments';
import { after, context, finished, task } from '../testing/fixtures';

test('a note that is sent during planning holds for every builder', () => {
  expect(after(task(), context(), { type: 'start' }, { type: 'note', text: 'Use tabs' }).inbox.standing).toEqual([
    'Use tabs',
  ]);
});

test('a further comment while the loop runs does not count as having read its work', () => {
  const asking = (reviewed) => ({ type: 'request-changes', text: 'More', reviewed });
  expect(after(finished(), context(), asking('read'), asking('unread')).delivery.reviewed).toBe('read');
});

test('of two attachments with the same content, only the one that is named is removed', () => {
  const [one, copy] = ['one.png', 'copy.png'].map((name) => ({ id: 'same', name, bytes: 1 }));
  const edited = after(
    task(),
    context(),
    { type: 'edit', attachments: [one, copy] },
    { type: 'edit', detach: [attachmentPath(copy)] },
  );
  expect(edited.brief.attachments).toMatchObject([one]);
});
