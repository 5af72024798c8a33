import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { PlanFile } from '@shared/model/plan';
import type { Task } from '@shared/model/task';
import { ifRefused } from '@shared/refusal';
import { CONTROL_FOLDER, PLAN_FILE } from '@shared/words';
import { sourceOf } from '../core/task';
import { toPlanFile } from '../formats/plan';
import { deactivate, PLUGIN_LOOP_FILE } from '../formats/plugin-loop';
import { RALPH_STATE_FILE } from '../formats/ralph-state';
import { fileInCommit } from '../git/diff';
import { hiddenIn, hide } from '../git/hidden';
import type { Worktree } from '../git/worktree';
import { userEnvironment } from '../runners/environment';
import type { TaskContext } from '../state/services';
import { put, readText } from '../support/files';
import { writeSource } from './source-copy';

/** A loop.sh may keep its plan beside itself, under either name of its folder. */
export const PLAN_PLACES = [PLAN_FILE, `${CONTROL_FOLDER}/${PLAN_FILE}`, `.ralph/${PLAN_FILE}`];

/** The files through which the app and an agent talk. They are no part of the work. */
export function controlPaths(task: Task): string[] {
  const source = sourceOf(task);
  return [
    CONTROL_FOLDER,
    ...PLAN_PLACES,
    PLUGIN_LOOP_FILE,
    `${PLUGIN_LOOP_FILE}.off`,
    ...(source ? [source.path, posix.join(source.path, '..', RALPH_STATE_FILE)] : []),
  ];
}

export const hideControlFiles = async ({ task }: TaskContext, worktree: Worktree): Promise<void> =>
  hide(worktree, controlPaths(task), await userEnvironment());

/**
 * Ralphboard is the only thing that loops. Other tools' stop hooks loop while their state files exist, so smart-ralph's
 * is removed from the worktree, and the Ralph plugin's, which ignores `active: false`, is also moved aside.
 */
export async function silenceOtherLoops(worktree: Worktree): Promise<void> {
  const state = hiddenIn(worktree).tracked.find((name) => posix.basename(name) === RALPH_STATE_FILE);
  if (state) await rm(join(worktree.path, state), { force: true });
  const file = join(worktree.path, PLUGIN_LOOP_FILE);
  if (!existsSync(file)) return;
  const text = await readText(file).catch(ifRefused(null));
  if (text !== null) await put(`${file}.off`, deactivate(text));
  await rm(file, { force: true, recursive: true });
}

/** Puts the spec and the plan in place from their master copies, which no agent can tidy away. */
export async function writeControlFiles(task: Task, worktree: Worktree, isPlanning: boolean): Promise<void> {
  const at = (file: string): string => join(worktree.path, file);
  await Promise.all([
    put(at(`${CONTROL_FOLDER}/spec`), task.brief.spec),
    silenceOtherLoops(worktree),
    writeSource(task, worktree),
  ]);
  const plan = task.plan.working;
  // With every older plan gone, any that is there afterwards was written by this run.
  const stale = isPlanning ? PLAN_PLACES : PLAN_PLACES.filter((place) => plan?.overwrite && place !== plan.path);
  await Promise.all(stale.map((place) => rm(at(place), { force: true, recursive: true })));
  if (plan && !isPlanning && (plan.overwrite || !existsSync(at(plan.path)))) await put(at(plan.path), plan.markdown);
}

/** The plan in the worktree, unless it is empty or is just the one that came with the repository. */
export async function findPlan(task: Task, worktree: Worktree, isPlanning: boolean): Promise<PlanFile | null> {
  const known = isPlanning ? null : task.plan.working;
  for (const path of known ? [known.path] : PLAN_PLACES) {
    const markdown = await readText(join(worktree.path, path));
    if (!markdown?.trim()) continue;
    const isTracked = !known && hiddenIn(worktree).tracked.includes(path);
    // A planner may rightly arrive at the same plan as last time, even if the repository has it too.
    if (
      isTracked &&
      markdown !== task.plan.latest?.markdown &&
      markdown === (await fileInCommit(worktree.path, 'HEAD', path))
    )
      continue;
    return toPlanFile(markdown, path);
  }
  return null;
}
