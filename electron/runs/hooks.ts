import { mkdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { bytesOf, hooksSchema, readHooks, writeHook, type Hook, type Hooks } from '../git/hooks';
import { sharedGitDirOf } from '../git/worktree';
import type { TaskContext } from '../state/services';
import { put, readRecord, writeRecord } from '../support/files';

/**
 * A repository's worktrees share its hooks with the user's checkout. An installer that is run in one points them at
 * that worktree's tools, and once it has gone the user cannot commit. So the user's own are remembered, and put back.
 */
const recordSchema = z.object({
  usersOwn: hooksSchema,
  /** A set-up command has run since they were last put back. Any change at all is then taken to be its doing. */
  hasSetUp: z.boolean(),
});

type Context = Pick<TaskContext, 'home' | 'project' | 'turns' | 'log'>;

/** How many set-up commands are running, by project. */
const settingUp = new Map<string, number>();

/** By its last two names, which hold whether or not a link in the data folder's path has been resolved. */
const namesWorktree = ({ home }: Context, hook: Hook | undefined): boolean =>
  hook !== undefined && bytesOf(hook).includes(join(basename(home.root), basename(home.worktrees)));

async function putBack(context: Context): Promise<void> {
  const { home, project, log } = context;
  const gitDir = await sharedGitDirOf(project.path);
  const file = home.at('hooks', `${project.id}.json`);
  const record = readRecord(file, recordSchema);
  const found = await readHooks(gitDir);
  const isSettingUp = Boolean(settingUp.get(project.id));
  const known = record?.usersOwn ?? {};
  const usersOwn: Hooks = {};
  for (const name of Object.keys({ ...known, ...found })) {
    const [was, hook] = [known[name], found[name]];
    const isReplaced = !isDeepStrictEqual(hook, was) && (record?.hasSetUp || namesWorktree(context, hook));
    const own = isReplaced ? was : hook;
    if (own) usersOwn[name] = own;
    if (isReplaced) {
      // It may have been the user's after all, written while set-up ran.
      if (hook) await put(join(gitDir, 'hooks', 'undone-by-ralphboard', name), bytesOf(hook));
      await writeHook(gitDir, name, was);
      log.write(`A change to the hook ${name} of project ${project.id} was undone`);
    }
  }
  const next = { usersOwn, hasSetUp: isSettingUp };
  if (isDeepStrictEqual(next, record)) return;
  await mkdir(dirname(file), { recursive: true });
  await writeRecord(file, next);
}

const inTurn = (context: Context, work: () => Promise<void>): Promise<void> =>
  context.turns
    .run(`hooks ${context.project.id}`, work)
    .catch(context.log.catching('The hooks could not be looked after'));

/** Learns the user's hooks, and puts back those that were replaced. An installer at work is let finish, unless `now`. */
export const mendHooks = (context: Context, { now = false } = {}): Promise<void> =>
  inTurn(context, async () => {
    if (now || !settingUp.get(context.project.id)) await putBack(context);
  });

/** Runs a set-up command, and then undoes all that it did to the hooks. */
export async function keepingHooks<T>(context: Context, setUp: () => Promise<T>): Promise<T> {
  const { id } = context.project;
  await inTurn(context, async () => {
    const others = settingUp.get(id) ?? 0;
    settingUp.set(id, others + 1);
    if (others === 0) await putBack(context);
  });
  try {
    return await setUp();
  } finally {
    settingUp.set(id, (settingUp.get(id) ?? 1) - 1);
    await mendHooks(context);
  }
}
