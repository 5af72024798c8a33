import { expect, test } from 'vitest';
import { agentNamed } from '../agents/registry';
import { matchIn } from './log-search';

const line = (block) => `${JSON.stringify({ type: 'assistant', message: { content: [block] } })}\n`;
const found = (text, wanted) => matchIn(text, wanted, agentNamed('claude'));

test('what only the Activity view spells out is found', () => {
  expect(found(line({ type: 'tool_use', name: 'Bash', input: { command: 'git log' } }), '$ git log')).toMatchObject({
    view: 'activity',
  });
});

test('what only the raw line has is found as that spells it', () => {
  expect(found(line({ type: 'tool_use', name: 'Write', input: { content: 'a "word"' } }), '"word"')).toMatchObject({
    view: 'raw',
    spelling: '\\"word\\"',
  });
});

test('the excerpt is of the first of several matches, and colours hide none', () => {
  expect(found(line({ type: 'text', text: 'first Pin\nsecond pin' }), 'pin')).toMatchObject({
    excerpt: 'first Pin',
    times: 2,
  });
  expect(found('1 \x1b[31mfailed\x1b[0m test\n', '1 failed test')).not.toBeNull();
});
