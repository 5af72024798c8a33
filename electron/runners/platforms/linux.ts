import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { Platform, ProcessInfo } from './types';
import { posix } from './posix';

const PERL = '/usr/bin/perl';
const PRCTL = ({ x64: 157, arm64: 167 } as Record<string, number>)[process.arch];

/**
 * PR_SET_CHILD_SUBREAPER makes orphans the wrapper's children instead of init's, so that even a daemon that has
 * cleared its environment can be traced. Node cannot make that call; Perl can, and the setting survives exec.
 */
const ADOPT_ORPHANS = `syscall(${PRCTL}, 36, 1, 0, 0, 0); delete $ENV{PERL_BADLANG}; exec @ARGV`;
const adoptsOrphans = PRCTL !== undefined && existsSync(PERL);

function read(path: string): string | null {
  try {
    return readFileSync(path, 'latin1');
  } catch {
    return null;
  }
}

let bootId: string | undefined;

function statOf(pid: number): Omit<ProcessInfo, 'marked'> | null {
  const stat = read(`/proc/${pid}/stat`);
  // The command's name may hold spaces and brackets, so fields are counted from its end.
  const fields = stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!fields || fields[0] === 'Z' || fields[0] === 'X') return null;
  bootId ??= read('/proc/sys/kernel/random/boot_id')?.trim() ?? '';
  return { pid, parent: Number(fields[1]), birth: `${bootId}:${fields[19]}` };
}

export const linux: Platform = {
  ...posix,
  processes(marker) {
    const live = readdirSync('/proc').flatMap((name) => (/^\d+$/.test(name) && statOf(Number(name))) || []);
    // Kernel threads, the children of pid 2, have no environment.
    const isMarked = async ({ pid, parent }: Omit<ProcessInfo, 'marked'>): Promise<boolean> =>
      parent !== 2 && (await readFile(`/proc/${pid}/environ`, 'latin1').catch(() => '')).split('\0').includes(marker);
    return Promise.all(live.map(async (info) => ({ ...info, marked: await isMarked(info) })));
  },
  birthOf: async (pid) => statOf(pid)?.birth ?? null,
  isChildless: (pid) => adoptsOrphans && statOf(pid) !== null && read(`/proc/${pid}/task/${pid}/children`) === '',
  wrap(program, redirects, mark) {
    const { file, args } = posix.wrap(program, redirects, mark);
    if (!adoptsOrphans) return { file, args };
    return { file: '/usr/bin/env', args: ['PERL_BADLANG=0', PERL, '-e', ADOPT_ORPHANS, file, ...args] };
  },
};
