import { expect, test } from 'vitest';
import { verifyLines } from './verify-lines';

const commandsIn = (text) => verifyLines(`- [ ] An item\n${text}\n`).map(({ command }) => command);

test.each([
  '  - Verify: `a | b`',
  '  - **Verify**: `a | b`\r',
  '  * **Verify:**\u00a0`a | b`.  ',
  '  `Verify:` `` a | b ``',
  '- [ ] Another. verify: `a | b`',
])('%j is a command', (line) => expect(commandsIn(line)).toEqual(['a | b']));

test.each([
  '  - Verify: `greet()` returns nothing',
  '  - Verify: run `npm test`',
  '  - Verify: `a` `b`',
  '  - Verify: npm test',
  '  - Do not verify: `rm -r a`',
  '\n```\nVerify: `a`\n```',
  '\n<!--\nVerify: `a`\n-->',
])('%j is not', (line) => expect(commandsIn(line)).toEqual([]));
