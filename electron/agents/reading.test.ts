import { expect, test } from 'vitest';
import { classify } from './reading';

test.each([
  ['Quota exceeded. Check your plan and billing details.', 0, 'billing'],
  ['Credit balance is too low', 400, 'billing'],
  ['Anything', 402, 'billing'],
  ['You exceeded your current quota, please check your plan and billing details.', 429, 'usage-limit'],
  ['You’ve hit your usage limit.', 0, 'usage-limit'],
])('%j with status %i is of the kind %s', (message, status, kind) => expect(classify(message, status).kind).toBe(kind));
