import { expect, test } from 'vitest';
import { findingsIn } from './findings';

test.each([
  '- src/a.js:4: Wrong',
  '1. **src/a.js:4** — Wrong',
  '* `./src/a.js:4-9`: Wrong',
  '- **`src/a.js:4`:** Wrong',
  'src/a.js:4 Wrong',
])('%s has its place', (line) => {
  expect(findingsIn(`I read it.\n\n${line}\r\n  in two ways.\n\nThat is all.`)).toEqual([
    { path: 'src/a.js', line: 4, text: 'Wrong\nin two ways.' },
  ]);
});

test('a finding may have no place, or one with a space', () => {
  expect(findingsIn('- No docs: see 10:30\n- `my file.js:2` Wrong').map(({ path }) => path)).toEqual([
    null,
    'my file.js',
  ]);
});
