import { expect, test } from 'vitest';
import { otherPreview, packagePreview } from './preview-command';

test.each([
  ['npm', { dev: 'next dev', start: 'next start' }, 'npm run dev'],
  ['npm', { dev: 'vite' }, 'npm run dev -- --port $PORT --strictPort'],
  ['pnpm', { start: 'ng serve' }, 'pnpm run start --port $PORT'],
  ['npm', { dev: 'vitest' }, 'npm run dev'],
  ['npm', { test: 'jest' }, ''],
])('a package of %s with %j', (manager, scripts, command) => {
  expect(packagePreview(manager, scripts)).toBe(command);
});

test('other projects go by their files', () => {
  expect(otherPreview(['manage.py', 'uv.lock'])).toBe('uv run python manage.py runserver $PORT');
  expect(otherPreview(['index.html'])).toContain('http.server $PORT');
  expect(otherPreview(['Cargo.toml'])).toBe('');
});
