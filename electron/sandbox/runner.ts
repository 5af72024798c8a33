import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { formatHost, isAllowedHost, parseHost } from '@shared/hosts';
import { cachesOf } from '../agents/toolchains';
import { MAX_REFUSED_HOSTS } from '../core/notices';
import { lendGit } from '../git/private-git';
import { openWorktree, type Worktree } from '../git/worktree';
import { findLoan } from '../proofs/borrowing';
import { userEnvironment, type Env } from '../runners/environment';
import { SandboxFolder } from '../runners/sandbox/folder';
import type { HostRules } from '../runners/sandbox/proxy';
import { startConfined } from '../runners/sandbox/start';
import type { ProcessRequest, Runner, RunningProcess } from '../runners/types';
import type { TaskContext } from '../state/services';
import { Halt } from '../support/errors';
import { removeStubbornTree } from '../support/walk';
import { afterSandbox } from '../workspace/after-sandbox';
import { provideFor } from './agent-needs';
import { shieldWorktree } from './drivers';
import type { Findings } from './findings';
import { openForWork, readOnlyView, TEMP } from './layout';
import { withoutSecrets } from './secrets';
import { resolved } from './view';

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
    const { cwd, program } = request;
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

    const named = [program.file, ...program.args];
    const view = await readOnlyView(context, cwd, env, { named, hidden: provided.hidden });
    const folders = needs.flatMap((each) => each.folders);
    await openForWork(view, context, cwd, env, { caches: cachesOf(packages.toolchains, env), folders });
    view.show('read', await this.borrowedBy(cwd)).add(...(await lendGit(worktree)));
    return startConfined(
      context.localRunner,
      { ...request, env },
      {
        bubblewrap,
        mounts: view.toMounts(),
        hosts: this.hostRules(
          [...provided.hosts, ...packages.hosts],
          needs.flatMap(({ unneededHosts = [] }) => unneededHosts),
        ),
        board: {
          socket: home.socket,
          seenAt: resolved(home.socket),
          introduction: JSON.stringify({ sandbox: env.RALPHBOARD_RUN_TOKEN ?? '' }),
        },
        folder: new SandboxFolder(cwd).inRun(),
        afterwards: async () => {
          if (existsSync(join(cwd, '.git')) && existsSync(worktree.gitDir)) await afterSandbox(context, worktree);
        },
      },
    );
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
    return paths.map((path) => join(from, path));
  }

  private hostRules(needed: string[], unneeded: string[]): HostRules {
    const { tasks, task, log } = this.context;
    const told = new Set<string>();
    return {
      allowed: () => [
        ...needed,
        ...tasks.settingsOf(tasks.active.find(({ id }) => id === task.id) ?? task).allowedHosts,
      ],
      onRefused(asked) {
        const parsed = parseHost(asked);
        const host = parsed && !parsed.name.startsWith('*') && formatHost(parsed);
        if (!host || told.has(host) || told.size >= MAX_REFUSED_HOSTS || isAllowedHost(unneeded, host)) return;
        told.add(host);
        tasks.dispatch(task.id, { type: 'host-refused', host }).catch(log.catching('A refused host was not listed'));
      },
    };
  }
}
