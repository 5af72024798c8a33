// What a reviewer of the whole work is given.
import type { Settings } from '@shared/model/settings';
import type { Task } from '@shared/model/task';
import { describeDoubts, describeProofs } from '@shared/reports';
import { clip, fenced } from '@shared/text';
import { evidenceOf, handoverOf } from '../core/evidence';
import { workBelow } from '../core/task';
import { patchSinceFork } from '../git/diff';
import { branchRef } from '../git/refs';

const DIFF_CHARS = 60_000;

const WHAT_TO_FIND = `Look for what running the tests cannot show:

- Missing: something that the task or the plan asks for, and the diff lacks. That includes a \`Verify:\` line in prose.
- Faked: code that knows the tests' inputs, a stub, an error that is swallowed, a test that asserts nothing or was weakened.
- Out of scope: changes that nobody asked for.

Write each finding as one bullet that begins with its place in the new code, as in \`- src/cart.js:42: what is wrong\`. A finding with no place is a plain bullet. Use bullets for nothing else.`;

async function aboutDiff(task: Task, settings: Settings, folder: string): Promise<string> {
  const below = workBelow(task);
  const from = below ? `commit ${below}, which holds the work that this builds on` : `branch ${settings.base}`;
  const scope = `Everything that differs from the ${from}, committed or not.`;
  const base = below ?? settings.base;
  const patch = await patchSinceFork(folder, below ?? branchRef(base));
  if (!patch) return scope;
  const rest = patch.length > DIFF_CHARS ? `\n\nThat is only its start. For all of it: git diff ${base}...HEAD` : '';
  return `${scope}\n\n${fenced(clip(patch, DIFF_CHARS))}${rest}`;
}

export async function reviewOfWhole(
  task: Task,
  settings: Settings,
  folder: string,
): Promise<[string, string | null][]> {
  const unreviewed = { ...task, proofs: task.proofs.filter(({ kind }) => kind !== 'review') };
  const evidence = task.phase.name === 'opinion' ? evidenceOf(unreviewed) : null;
  const others = evidence && { ...evidence, proofs: evidence.proofs.filter(({ kind }) => kind !== 'review') };
  const earlier = task.proofs.find((proof) => proof.kind === 'review' && proof.status === 'failed');
  return [
    [
      'The plan as it was approved, before any of it was built',
      task.plan.approval?.version ? (task.plan.latest?.markdown ?? null) : null,
    ],
    ["The builder's handover, which is only its own account", handoverOf(task)],
    ['What the app has run', others && `${describeProofs(others)}\n\n${describeDoubts(others)}`],
    ['Earlier findings, which should now be dealt with', earlier && 'output' in earlier ? earlier.output : null],
    ['What to review', task.workspace && (await aboutDiff(task, settings, folder))],
    ['What to look for', WHAT_TO_FIND],
  ];
}
