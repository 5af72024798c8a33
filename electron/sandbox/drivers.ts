import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { shellQuoted } from '@shared/text';
import { DRIVER_KEYS, shieldSettings, NO_HOOKS } from '../git/shield';
import { fieldsOf, git } from '../git/run';
import { sharedGitDirOf } from '../git/worktree';
import { userEnvironment } from '../runners/environment';
import { bubblewrapArgs } from '../runners/sandbox/bubblewrap';
import { SandboxFolder } from '../runners/sandbox/folder';
import type { TaskContext } from '../state/services';
import { writeRecord } from '../support/files';
import { newSecret } from '../support/ids';
import { privateFiles } from './agent-needs';
import { readOnlyView } from './layout';
import { withoutSecrets } from './secrets';

/** Runs the command on descriptor 3 in a sandbox with no network, where only a merge driver's own files can be written. */
const wrapperText = (command: string[], hiddenVariables: string[]): string => `#!/bin/sh
${hiddenVariables.map((name) => `unset ${name}\n`).join('')}set --
for file in .merge_file_*; do [ -f "$file" ] && [ ! -L "$file" ] && set -- "$@" --bind "$PWD/$file" "$PWD/$file"; done
exec ${command.map(shellQuoted).join(' ')} "$@" --setenv TMPDIR /dev/shm /bin/sh -c "$(cat <&3)"
`;

/** Keeps the app's own git from running a worktree's code outside a sandbox: as a hook, a filter or a merge driver. */
export async function shieldWorktree(context: TaskContext, worktree: string, bubblewrap: string): Promise<void> {
  const { project, settings } = context;
  const folder = new SandboxFolder(worktree);
  const listing = await git(project.path, ['config', '-z', '--get-regexp', DRIVER_KEYS], { expect: [1] });
  const drivers = fieldsOf(listing).map((entry) => entry.split(/\n(.*)/s, 2) as [string, string]);
  const wrapper = join(folder.path, 'driver');
  const all = await userEnvironment();
  const env = withoutSecrets(all, (name) => settings.allowedVariables.includes(name));
  const shield = shieldSettings(drivers, shellQuoted(wrapper), newSecret());
  await mkdir(folder.path, { recursive: true });
  if (shield.length > NO_HOOKS.length) {
    const view = await readOnlyView(context, worktree, env, privateFiles(all));
    const args = bubblewrapArgs(
      view.show('read', [join(await sharedGitDirOf(project.path), 'worktrees'), `${worktree}.git`]).toMounts(),
    );
    const hidden = Object.keys(all).filter((name) => !(name in env) && /^\w+$/.test(name));
    await writeFile(`${wrapper}.new`, wrapperText([bubblewrap, ...args], hidden), { mode: 0o755 });
    await rename(`${wrapper}.new`, wrapper);
  }
  await writeRecord(folder.shield, shield);
}
