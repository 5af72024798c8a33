import type { ProofResult } from '@shared/model/proof';
import { someOf } from '@shared/text';
import { changedTests, changesToConfig, inOldPackage, type Change } from '../core/change';
import { firstFailed, named } from '../core/outcomes';
import { configuresPackageManager, roleOf } from '../formats/file-roles';
import { overlaid } from '../git/overlay';
import { filesOf } from '../git/tree';
import type { TaskContext } from '../state/services';
import { quoted, skipped, whyNoTestProofs, withUnproven } from './results';
import type { Grounds, Prover } from './types';

async function hadTests({ project, settings }: TaskContext, { base }: Change): Promise<boolean> {
  return (await filesOf(project.path, base)).some(({ path }) => roleOf(path, settings.tests, []) === 'test');
}

/** The new code with the base's tests, and with all that decided how the checks ran there. */
async function withBaseTests(context: TaskContext, change: Change, hasTests: boolean): Promise<string> {
  const judges = [...(hasTests ? changedTests(change) : []), ...change.files.filter(({ role }) => role === 'config')];
  const fromBase = judges
    .flatMap(({ path }) => (change.awaited.includes(path) ? [] : path))
    .filter(inOldPackage(change));
  return overlaid(context.project.path, change.commit, change.base, { fromBase, written: change.manifests });
}

/** A project's first tests come with a runner's first settings. */
const onlyAddsSettings = ({ files, manifests }: Change): boolean =>
  !manifests.some(({ hasScript }) => hasScript) &&
  files.every(({ path, role, isNew }) => role !== 'config' || (isNew && !configuresPackageManager(path)));

const UNCHANGED = skipped('No existing test was changed, nor how the checks run.');

async function prove({ checks, change }: Grounds): Promise<ProofResult> {
  const { context } = checks;
  const tests = changedTests(change);
  const existing = tests.flatMap(({ path, isNew }) => (isNew ? [] : path));
  const changed = [...existing, ...changesToConfig(change)];
  // Where the base fails, an added test may have silenced the one that did.
  const maySilence = async (): Promise<boolean> => tests.length > 0 && (await checks.failingOn(change.base)).length > 0;
  if (changed.length === 0 && !(await maySilence())) return UNCHANGED;
  const hasTests = existing.length > 0 || (await hadTests(context, change));
  if (!hasTests && tests.length > 0 && onlyAddsSettings(change)) return skipped('The base has no tests.');

  const options = { summary: () => "With the base's tests", isDecisive: () => true };
  const failed = firstFailed(await checks.runOrFail(await withBaseTests(context, change, hasTests), options));
  const how = changed.length > 0 ? `with the base's version of ${someOf(changed, 4)}` : 'without the added tests';
  if (failed) return { status: 'failed', summary: `${named(failed)} fails ${how}.`, output: quoted([failed]) };
  return changed.length > 0 ? { status: 'passed', summary: `The checks also pass ${how}.` } : UNCHANGED;
}

/** The new code has to pass what the base asked of it. */
export const baseTests: Prover = async (grounds) =>
  whyNoTestProofs(grounds.checks.context.settings) ?? withUnproven(await prove(grounds), grounds.change);
