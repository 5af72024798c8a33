import { execFile } from 'node:child_process';
import { win32 } from 'node:path';
import { promisify } from 'node:util';
import { sync as readCmdShim } from 'read-cmd-shim';
import { hasCode } from '../../support/errors';
import { posix } from './posix';
import type { Platform, ProcessInfo, Program } from './types';

const LIST = `Get-CimInstance Win32_Process | ForEach-Object { "$($_.ProcessId) $($_.ParentProcessId) $($_.CreationDate.Ticks)" }`;

/** Windows keeps a dead parent's pid, which may have been reused: a real parent is older than its child. */
export function parseProcessList(listing: string): ProcessInfo[] {
  const rows = [...listing.matchAll(/^(\d+) (\d+) (\d+)\s*$/gm)].map(([, pid, parent, birth = '0']) => ({
    pid: Number(pid),
    parent: Number(parent),
    birth,
    marked: false,
  }));
  const births = new Map(rows.map(({ pid, birth }) => [pid, BigInt(birth)]));
  return rows.map((row) => {
    const isParentYounger = (births.get(row.parent) ?? 0n) > BigInt(row.birth);
    return isParentYounger ? { ...row, parent: 0 } : row;
  });
}

async function processes(): Promise<ProcessInfo[]> {
  const args = ['-NoProfile', '-NonInteractive', '-Command', LIST];
  return parseProcessList((await promisify(execFile)('powershell.exe', args, { windowsHide: true })).stdout);
}

/**
 * Quotes an argument for the C runtime, then hides every special character from cmd.exe.
 * `cross-spawn` does this only for processes that it starts itself, and these are started by node-pty.
 */
export function quoteForCmd(text: string): string {
  const escaped = text.replace(/(\\*)"/g, '$1$1\\"').replace(/(\\+)$/, '$1$1');
  return `"${escaped}"`.replace(/[()%!^"<>&|]/g, '^$&');
}

/** The path of the program that one of npm's `.cmd` shims runs. Null for any other file. */
function shimTarget(file: string): string | null {
  if (!/\.cmd$/i.test(file)) return null;
  try {
    // PATHEXT gives the extension in capitals, and the reader knows it only in lower case.
    const target = readCmdShim(file.replace(/cmd$/i, 'cmd'));
    return win32.join(win32.dirname(file), target);
  } catch (error) {
    if (hasCode(error, 'ENOTASHIM')) return null;
    throw error;
  }
}

/** Skips the shim, because a batch file parses its arguments a second time and cannot be given a line end. */
function direct({ file, args }: Program): Program {
  const target = shimTarget(file);
  if (!target) return { file, args };
  return /\.exe$/i.test(target) ? { file: target, args } : { file: 'node.exe', args: [target, ...args] };
}

const CMD = 'cmd.exe';

export const windows: Platform = {
  processes,
  birthOf: async (pid) => (await processes()).find((info) => info.pid === pid)?.birth ?? null,
  isChildless: () => false,
  // Node ends a Windows process outright, whichever signal is named.
  signal: (pid) => posix.signal(pid, 'SIGKILL'),

  shell: (command) => ({ file: CMD, args: ['/d', '/s', '/c', command] }),
  interactiveShell: () => ({ file: 'powershell.exe', args: ['-NoLogo'] }),
  script: (file, args) => ({ file: 'bash.exe', args: [file, ...args] }),
  direct,
  wrap(program, { input, output }, mark) {
    const { file, args } = direct(program);
    const command = file === CMD ? `(${args.at(-1)})` : [`"${file}"`, ...args.map(quoteForCmd)].join(' ');
    const redirects = (input ? ` <"${input}"` : '') + (output ? ` >>"${output}"` : '');
    // `call` expands the exit code after the command has run, and not when the line is read.
    return { file: CMD, args: `/d /s /c "${command}${redirects} & call echo ${mark}%^errorlevel%; & pause >nul"` };
  },
  guardian: ({ file, args }) => ({ file, args: [...args, '--wait'] }),
  shim: (name, { file, args }) => ({
    name: `${name}.cmd`,
    text: `@echo off\r\nsetlocal\r\nset ELECTRON_RUN_AS_NODE=1\r\n${[file, ...args].map((part) => `"${part}"`).join(' ')} %*\r\n`,
  }),
};
