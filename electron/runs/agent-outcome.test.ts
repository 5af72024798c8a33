import { expect, test } from 'vitest';
import claude from '../agents/claude.agent';
import { transcriptOf } from '../agents/testing/transcripts';
import { graceFor } from './agent-outcome';

const BACKGROUND = { type: 'system', subtype: 'background_tasks_changed', tasks: [{}] };
const saying = (result) => ({ type: 'result', result });

test.each([
  [[], null],
  [[saying('Done.')], 5000],
  [[BACKGROUND, saying('I am waiting for the tests.')], null],
  [[BACKGROUND, saying('<promise>COMPLETE</promise>')], 120_000],
])('after %j an agent may linger for %s ms', (lines, ms) => expect(graceFor(transcriptOf(claude, ...lines))).toBe(ms));
