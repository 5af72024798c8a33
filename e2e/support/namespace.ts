import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { text } from 'node:stream/consumers';

/** Put before a command, this runs it as the root of a user namespace of its own. Any user may do that. */
export const AS_NAMESPACE_ROOT = ['unshare', '--user', '--map-root-user'];

/** The same as an ordinary user, whom a folder's mode stops even if root runs the tests. */
export const AS_ORDINARY_USER = ['unshare', '--user', '--map-user=1000', '--map-group=1000'];

/** Mounts 8 MB on a folder, in a mount namespace that lasts until `unmount` or the end of this process. */
export async function mountSmallDisk(folder: string) {
  mkdirSync(folder);
  const [program, ...flags] = AS_NAMESPACE_ROOT;
  const script = 'mount -t tmpfs -o size=8m tmpfs "$0" && echo mounted && exec cat';
  const holder = spawn(program, [...flags, '--mount', 'sh', '-c', script, folder]);
  const { done: hasFailed } = await holder.stdout[Symbol.asyncIterator]().next();
  if (hasFailed) throw new Error(`This test needs user namespaces: ${await text(holder.stderr)}`);

  return {
    /** Put before a command, this runs it in `cwd` where the disk can be seen. */
    enter: (cwd: string) => [
      ...['nsenter', `--target=${holder.pid}`, '--user', '--mount', '--preserve-credentials'],
      ...['env', `--chdir=${cwd}`],
    ],
    /** The disk's path from outside the namespace. */
    path: `/proc/${holder.pid}/root${folder}`,
    async unmount() {
      holder.stdin.end();
      await once(holder, 'exit');
    },
  };
}
