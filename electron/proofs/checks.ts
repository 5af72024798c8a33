import type { CommitRange } from '@shared/model/phase';
import type { CheckOutcome } from '@shared/model/proof';
import { firstFailed } from '../core/outcomes';
import { commitAndTree } from '../git/refs';
import type { JobContext } from '../state/services';
import { inChecksTurn } from '../workspace/clean-place';
import { SetupFailed } from '../workspace/setup';
import { findLoan, type Loan } from './borrowing';
import { cleanCheckout } from './clean-checkout';
import { asCommands, knownOutcomes, runSeries, type Series } from './commands';
import { givenKey } from './setup-key';

interface CleanRun extends Partial<Pick<Series, 'commands' | 'summary' | 'isDecisive'>> {
  /** Only whether they pass matters, so a failure that is known need not be seen again. */
  needsNoOutput?: boolean;
}

/** Runs commands on commits, in the project's clean checkout. What has passed on the same files is not run again. */
export class CleanChecks {
  private readonly ran = new Set<string>();

  private constructor(
    readonly context: JobContext,
    private readonly given: string,
    readonly loan: Loan,
  ) {}

  static async open(context: JobContext): Promise<CleanChecks> {
    return new CleanChecks(context, ...(await Promise.all([givenKey(context), findLoan(context)])));
  }

  /** The project's checks, unless other `commands` are given. Throws `SetupFailed`. */
  async run(commit: string, { needsNoOutput, ...options }: CleanRun = {}): Promise<CheckOutcome[]> {
    const { context, given, loan } = this;
    const { commands = asCommands(context.settings.checks) } = options;
    if (commands.length === 0) return [];
    const { tree } = await commitAndTree(context.project.path, commit);
    const where = JSON.stringify([tree, given, loan.paths.length > 0 && loan]);
    const isAskedAgain = 'again' in context.task.phase && !this.ran.has(where);
    const known = isAskedAgain ? [] : await knownOutcomes(context, where, commands);
    const isWhole = known.length === commands.length;
    if (firstFailed(known) ? needsNoOutput && (isWhole || options.isDecisive) : isWhole) return known;
    this.ran.add(where);

    const runAll = async (): Promise<CheckOutcome[]> => {
      const checkout = await cleanCheckout(context, { commit, given, loan });
      return (await runSeries(context, checkout, { ...options, where, commit, commands })).outcomes;
    };
    return inChecksTurn(context, runAll, context.signal);
  }

  /** The same, with a set-up that fails as the only outcome. */
  runOrFail(commit: string, options?: CleanRun): Promise<CheckOutcome[]> {
    return this.run(commit, options).catch((error: unknown) => {
      if (!(error instanceof SetupFailed)) throw error;
      return [{ command: this.context.settings.setup, passed: false, output: error.output, failsOnBase: false }];
    });
  }

  /** The checks on a task's work, and if they pass, these `Verify:` commands on what they have left. */
  async ofWork(
    { from, to }: CommitRange,
    verify: string[],
  ): Promise<{ checks: CheckOutcome[]; verify: CheckOutcome[] }> {
    const { checks } = this.context.settings;
    const outcomes = await this.runOrFail(to, {
      commands: [...asCommands(checks), ...asCommands(verify, true)],
      summary: ({ isVerify }) => (isVerify ? 'Verify' : null),
      isDecisive: (failed, next) => !failed.isVerify && next.isVerify === true,
    });
    return {
      checks: await this.comparedWith(from, outcomes.slice(0, checks.length)),
      verify: outcomes.slice(checks.length),
    };
  }

  /** The checks that fail on the base by itself. A base that cannot be set up says nothing about them. */
  async failingOn(base: string): Promise<string[]> {
    const outcomes = await this.runOrFail(base, { needsNoOutput: true, summary: () => 'On the base' });
    const { checks } = this.context.settings;
    return checks.filter((check) => outcomes.some(({ command, passed }) => command === check && !passed));
  }

  /** Marks the failed checks that fail on the base too. A set-up that does is no builder's fault, and stops the task. */
  async comparedWith(base: string, outcomes: CheckOutcome[]): Promise<CheckOutcome[]> {
    const { context, given, loan } = this;
    const { settings, signal } = context;
    const failed = outcomes.flatMap(({ command, passed }) => (passed ? [] : command));
    if (!failed.some((command) => settings.checks.includes(command))) {
      if (failed.includes(settings.setup))
        await inChecksTurn(context, () => cleanCheckout(context, { commit: base, given, loan }), signal);
      return outcomes;
    }
    const onBase = await this.failingOn(base);
    return outcomes.map((each) => ({ ...each, failsOnBase: !each.passed && onBase.includes(each.command) }));
  }
}
