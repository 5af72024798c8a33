import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, relative } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { capture, findExecutable } from './executable';

const root = mkdtempSync(join(tmpdir(), 'rb-path-'));
afterAll(() => rmSync(root, { recursive: true }));

function folderWithTool(name: string, mode: number): string {
  mkdirSync(join(root, name));
  writeFileSync(join(root, name, 'tool'), '', { mode });
  return join(root, name);
}

describe.runIf(process.platform !== 'win32')('finding a program', () => {
  const [plain, first, second] = [
    folderWithTool('plain', 0o644),
    folderWithTool('a', 0o755),
    folderWithTool('b', 0o755),
  ];

  test('the first executable file on the PATH wins', () => {
    mkdirSync(join(root, 'tool'));
    const PATH = [join(root, 'missing'), root, plain, first, second].join(delimiter);
    expect(findExecutable('tool', { PATH })).toBe(join(first, 'tool'));
    expect(findExecutable('other', { PATH })).toBeNull();
  });

  test('an absolute path needs no PATH', () => {
    expect(findExecutable(join(second, 'tool'), {})).toBe(join(second, 'tool'));
    expect(findExecutable(join(plain, 'tool'), {})).toBeNull();
  });

  test('nothing is found relative to the current folder', () => {
    const folder = relative(process.cwd(), first);
    expect(findExecutable('tool', { PATH: folder })).toBeNull();
    expect(findExecutable(join(folder, 'tool'), { PATH: '' })).toBeNull();
  });
});

describe.runIf(process.platform !== 'win32')('capturing a command', () => {
  test('gives its output and exit code', async () => {
    const output = await capture('/bin/sh', ['-c', 'cat; echo no >&2; exit 3'], { input: 'yes' });
    expect(output).toEqual({ code: 3, stdout: 'yes', stderr: 'no\n' });
  });

  test('says why a program could not start', async () => {
    expect(await capture(join(root, 'missing'), [])).toMatchObject({
      code: -1,
      stderr: expect.stringMatching('ENOENT'),
    });
  });
});
