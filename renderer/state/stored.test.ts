// @vitest-environment happy-dom
import { toast } from 'sonner';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import '../testing/fake-main';
import { readStored, writeStored } from './stored';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.unstubAllGlobals());

test('a value is kept until null forgets it', () => {
  writeStored('width', 0);
  expect(readStored('width', 500)).toBe(0);
  writeStored('width', null);
  expect(readStored('width', 500)).toBe(500);
});

test('a damaged value counts as none', () => {
  localStorage.setItem('draft', '{"cut off');
  expect(readStored('draft', 'none')).toBe('none');
});

test('the user is told when a draft cannot be kept', () => {
  const warning = vi.spyOn(toast, 'warning');
  vi.stubGlobal('localStorage', {
    setItem() {
      throw new DOMException('Full', 'QuotaExceededError');
    },
  });
  writeStored('draft', 'Some text');
  expect(warning.mock.calls[0][0]).toContain('no room');
});
