import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { someOf } from '@shared/text';
import { cachesOf } from '../agents/toolchains';
import { makePrivateGit } from '../git/private-git';
import { openWorktree, type Worktree } from '../git/worktree';
import { findLoan } from '../proofs/borrowing';
import { userEnvironment, type Env } from '../runners/environment';
import { SandboxFolder } from '../runners/sandbox/folder';
import { startConfined, type Confinement } from '../runners/sandbox/start';
import type { ProcessRequest, Runner, RunningProcess } from '../runners/types';
import { keepTold } from '../state/notices';
import type { TaskContext } from '../state/services';
import { Halt } from '../support/errors';
import { removeStubbornTree } from '../support/walk';
import { afterSandbox } from '../workspace/after-sandbox';
import { provideFor } from './agent-needs';
import { shieldWorktree } from './drivers';
import type { Findings } from './findings';
import { hostRules } from './hosts';
import { readOnlyView, TEMP } from './layout';
import { withoutSecrets } from './secrets';
import { resolved } from './view';
import { openForWork } from './writable';

const aboutHidden = (names: string[]): string | null =>
  names.length === 0
    ? null
    : `A package manager's settings read ${someOf(names)}, which the sandbox hides. If a registry needs that, let it through in Settings, under Permissions, or with --allow-env.`;

/** Runs a task's processes in the operating system's sandbox, and never outside it. */
export class SandboxRunner implements Runner {
  readonly isSandbox = true;

  constructor(
    private readonly context: TaskContext,
    private readonly findings: Findings,
  ) {}

  async adopt(worktree: string): Promise<void> {
    await shieldWorktree(this.context, worktree, await this.findings.requireSandbox(await userEnvironment()));
  }

  /** The app's own git has to write to the repository. It is shielded instead. */
  track: Runner['track'] = (...args) => this.context.localRunner.track(...args);

  async start(request: ProcessRequest): Promise<RunningProcess> {
    const { context, findings } = this;
    const { home, settings } = context;
    const { cwd } = request;
    const bubblewrap = await findings.requireSandbox(await userEnvironment());
    const worktree = await this.prepare(cwd);
    const [provided, packages] = await Promise.all([
      provideFor(context, request),
      findings.packages(context, cwd, request.env),
    ]);
    const { needs } = provided;
    const isAllowed = (name: string): boolean =>
      settings.allowedVariables.includes(name) ||
      provided.isLogin(name) ||
      packages.toolchains.some(({ variables }) => variables?.test(name));
    const env: Env = Object.assign(
      withoutSecrets(request.env, isAllowed),
      { TMPDIR: TEMP },
      ...needs.map((each) => each.env),
    );

    await keepTold(
      context,
      'hidden-variables',
      aboutHidden(packages.variables.filter((name) => request.env[name] && !env[name])),
    );

    const view = await readOnlyView(context, cwd, env, provided.hidden);
    const folders = needs.flatMap((each) => each.folders);
    await openForWork(view, context, cwd, env, { caches: cachesOf(packages.toolchains, env), folders });
    if (needs.length > 0) {
      const { kept } = new SandboxFolder(cwd);
      await mkdir(kept, { recursive: true });
      view.show('write', [kept]);
    }
    view.show('read', await this.borrowedBy(cwd)).add(...(await makePrivateGit(worktree)));

    const unneeded = needs.flatMap(({ unneededHosts = [] }) => unneededHosts);
    const introduction = JSON.stringify({ sandbox: env.RALPHBOARD_RUN_TOKEN ?? '' });
    const confinement: Confinement = {
      bubblewrap,
      mounts: view.toMounts(),
      hosts: hostRules(context, [...provided.hosts, ...packages.hosts], unneeded),
      board: { socket: home.socket, seenAt: resolved(home.socket), introduction },
      folder: new SandboxFolder(cwd).inRun(),
      async afterwards() {
        if (existsSync(join(cwd, '.git')) && existsSync(worktree.gitDir)) await afterSandbox(context, worktree);
      },
    };
    return startConfined(context.localRunner, { ...request, env }, confinement);
  }

  private async prepare(path: string): Promise<Worktree> {
    const { project, task } = this.context;
    const worktree = openWorktree({
      repo: project.path,
      path,
      branch: null,
      supervision: { runner: this, taskId: task.id },
    });
    if (!worktree)
      throw new Halt({ reason: 'worktree-missing', message: 'The worktree was deleted. Resume makes it again.' });
    await this.adopt(path);
    await afterSandbox(this.context, worktree);
    await removeStubbornTree(new SandboxFolder(path).inRun());
    return worktree;
  }

  /** The packages that the clean checkout has from the task's worktree. */
  private async borrowedBy(cwd: string): Promise<string[]> {
    const { home, project } = this.context;
    if (cwd !== home.cleanCheckout(project.id).path) return [];
    const { from, paths } = await findLoan(this.context);
    // One that is a link could lead to anything that is hidden.
    return paths
      .filter((path) => resolved(join(from, path)) === join(resolved(from), path))
      .map((path) => join(from, path));
  }
}
