import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readPage } from './log-pages';

const folder = mkdtempSync(join(tmpdir(), 'rb-log-'));
const path = join(folder, 'run.log');
const log = `${'短い行\n'.repeat(30_000)}${'長'.repeat(200_000)}\n${'end\n'.repeat(50_000)}no newline`;
writeFileSync(path, log);
afterAll(() => rmSync(folder, { recursive: true }));

test.each([true, false])('pages add up to the log in both directions (whole lines: %s)', async (wholeLines) => {
  const read = (where) => readPage(path, { ...where, wholeLines, isLive: false });
  const [forward, backward] = [[await read({ from: 0 })], [await read({})]];
  while (forward.at(-1).to < forward[0].size) forward.push(await read({ from: forward.at(-1).to }));
  while (backward[0].from > 0) backward.unshift(await read({ before: backward[0].from }));

  for (const pages of [forward, backward]) {
    expect(pages.map(({ data }) => data.toString()).join('') === log).toBe(true);
    expect(pages.length).toBeGreaterThan(2);
    if (wholeLines) expect(pages.slice(0, -1).map(({ data }) => data.at(-1))).toEqual(pages.slice(1).map(() => 10));
  }
});
