import { expect, test } from 'vitest';
import { estimate, parsePrice } from './prices';

const MILLIONS = { input: 1e6, output: 2e6, cached: 4e6 };

test("a model's own price comes before the agent's, and cached tokens cost as input unless priced", () => {
  const prices = ['codex=1/1', ' Big = $2.50 / 10 / .25'];
  expect(estimate([{ ...MILLIONS, model: 'big' }], prices, ['', 'codex'])).toBe(23.5);
  expect(estimate([{ ...MILLIONS, model: 'small' }], prices, ['', 'codex'])).toBe(7);
  expect(estimate([MILLIONS], prices, ['other', 'gemini'])).toBeNull();
});

test.each(['big', 'big=1', 'big=1,5/2', '=1/2', 'big=-1/2'])('%j is no price', (entry) =>
  expect(parsePrice(entry)).toBeNull(),
);
