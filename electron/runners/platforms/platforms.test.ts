import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, win32 } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { inheritable } from '../environment';
import { parsePs } from './posix';
import { membersOf } from '../tree';
import { parseProcessList, quoteForCmd, windows } from './windows';

test('a tree is its marked processes, its root and their descendants, but not whoever has a reused pid', () => {
  const info = (pid, parent, birth, marked = false) => ({ pid, parent, birth, marked });
  const table = [
    info(10, 1, 'root'),
    info(12, 11, 'b'),
    info(11, 10, 'a'),
    info(20, 1, 'c', true),
    info(21, 20, 'd'),
    info(30, 1, 'new'),
    info(31, 30, 'e'),
  ];
  expect(
    membersOf(table, new Set(['10@root', '30@old']))
      .map(({ pid }) => pid)
      .sort(),
  ).toEqual([10, 11, 12, 20, 21]);
});

test("macOS: ps gives each process's birth and marker", () => {
  const listing =
    '  7   1 Ss   Fri Dec  4 09:05:01 2026     /bin/sh -c x A=1 M=1\n  8   7 Z    Fri Dec  4 09:05:02 2026 (gone)\n 9 7 R+ Fri Dec  4 09:05:03 2026 node M=12\n';
  expect(parsePs(listing, 'M=1')).toEqual([
    { pid: 7, parent: 1, birth: 'Fri Dec  4 09:05:01 2026', marked: true },
    { pid: 9, parent: 7, birth: 'Fri Dec  4 09:05:03 2026', marked: false },
  ]);
});

test('Windows: a parent that is younger than its child is no parent', () => {
  expect(parseProcessList('4 0 500\r\n8 4 400\r\n9 4 600\r\n').map(({ parent }) => parent)).toEqual([0, 0, 4]);
});

test("Windows: npm's shims are skipped, and other batch files are not", () => {
  const folder = mkdtempSync(join(tmpdir(), 'rb-shim-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const directFor = (text: string) => {
    writeFileSync(join(folder, 'cli.cmd'), text);
    return windows.direct({ file: join(folder, 'cli.CMD'), args: ['-p'] });
  };

  expect(directFor('IF EXIST "%dp0%\\node.exe" (x)\r\n"%_prog%" "%dp0%\\node_modules\\cli\\bin.js" %*')).toEqual({
    file: 'node.exe',
    args: [win32.join(folder, 'node_modules\\cli\\bin.js'), '-p'],
  });
  expect(directFor('"%dp0%\\bin\\cli.exe"   %*')).toEqual({ file: win32.join(folder, 'bin\\cli.exe'), args: ['-p'] });
  expect(directFor('@echo off')).toEqual({ file: join(folder, 'cli.CMD'), args: ['-p'] });
});

test('Windows: arguments are hidden from cmd.exe', () => {
  expect(quoteForCmd('a "b" & %c%\\')).toBe('^"a \\^"b\\^" ^& ^%c^%\\\\^"');
});

test.runIf(process.platform !== 'win32')("an AppImage's folders are taken out of a child's environment", () => {
  expect(inheritable({ APPDIR: '/mnt/app', PATH: '/mnt/app/bin:/usr/bin', GIT_DIR: 'x', KEPT: '1' })).toEqual({
    PATH: '/usr/bin',
    KEPT: '1',
  });
});
