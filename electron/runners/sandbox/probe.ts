import { tmpdir } from 'node:os';
import { clip, code, oneLine } from '@shared/text';
import { readIfPresent } from '../../support/files';
import { userEnvironment } from '../environment';
import { capture, findExecutable } from '../executable';
import { bubblewrapArgs } from './bubblewrap';

/** Where bubblewrap is, if it works here. If not, why not, and how to mend that. */
export type SandboxStatus = { program: string } | { problem: string };

const INSTALL = {
  'apt-get': 'apt-get install',
  dnf: 'dnf install',
  pacman: 'pacman -S',
  zypper: 'zypper install',
  apk: 'apk add',
};

const apparmorProfile = (program: string): string =>
  `echo 'abi <abi/4.0>, profile bwrap "${program}" flags=(unconfined) { userns, }' | sudo tee /etc/apparmor.d/bwrap && sudo apparmor_parser -r /etc/apparmor.d/bwrap`;

/** What would let bubblewrap make its namespaces. `setting` reads one of the kernel's. */
export function fixFor(program: string, setting: (name: string) => string | undefined): string {
  if (setting('kernel.apparmor_restrict_unprivileged_userns') === '1')
    return `AppArmor keeps it from making a user namespace. Allow that with: ${code(apparmorProfile(program))}`;
  if (setting('kernel.unprivileged_userns_clone') === '0')
    return 'User namespaces are off. Turn them on with: `sudo sysctl kernel.unprivileged_userns_clone=1`';
  if (setting('user.max_user_namespaces') === '0')
    return 'User namespaces are off. Turn them on with: `sudo sysctl user.max_user_namespaces=15000`';
  return 'It needs user namespaces. A container has them if it is started with: `--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`';
}

const kernelSetting = (name: string): string | undefined =>
  readIfPresent(`/proc/sys/${name.replaceAll('.', '/')}`)?.trim();

/** Starts a sandbox, and sees that it holds. */
export async function sandboxStatus(): Promise<SandboxStatus> {
  if (process.platform !== 'linux')
    return { problem: 'The sandbox needs Linux. Here, choose guarded permissions, or use a Linux virtual machine.' };
  const env = await userEnvironment();
  const program = findExecutable('bwrap', env);
  if (!program) {
    const [, install = INSTALL['apt-get']] = Object.entries(INSTALL).find(([name]) => findExecutable(name, env)) ?? [];
    return { problem: `bubblewrap is not installed. Install it with: \`sudo ${install} bubblewrap\`` };
  }
  const test = ['/bin/sh', '-c', '[ -w "$0" ] || echo held', tmpdir()];
  const { stdout, stderr } = await capture(program, [...bubblewrapArgs([]), ...test], { timeoutMs: 15_000 });
  if (stdout.trim() === 'held') return { program };
  const said = clip(oneLine(stderr), 300) || 'it confined nothing';
  return { problem: `bubblewrap does not work here (${said}). ${fixFor(program, kernelSetting)}` };
}

/** Null if there is none. */
export async function sandboxProblem(): Promise<string | null> {
  const status = await sandboxStatus();
  return 'problem' in status ? status.problem : null;
}
