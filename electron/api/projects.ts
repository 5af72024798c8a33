import { Refusal } from '@shared/refusal';
import { DEFAULT_SETTINGS, type Project, type Settings } from '@shared/settings';
import { toTaskJson, type TaskJson } from '@shared/task-json';
import { count } from '@shared/text';
import { AGENTS } from '@shared/words';
import { agentStatuses, executableOf } from '../agents/registry';
import { hasUnmergedWork, releaseWorkspace } from '../workspace/remove';
import { detectProject } from '../projects/detect';
import { addSample } from '../projects/sample';
import { taskContext } from '../state/services';
import { currentFingerprints, trust } from '../projects/trust';
import { findRepository, localBranches } from '../git/repository';
import { repairWorktrees } from '../git/worktree';
import { userEnvironment } from '../runners/environment';
import { namesIn, removeTree } from '../support/files';
import { newId } from '../support/ids';
import { findProject, maybeProject } from './lookup';
import type { Handlers, Session } from './types';

/** Checks what the schema alone cannot. Naming a command chooses the custom agent. */
export async function checkedSettings(
  repo: string,
  current: Settings,
  patch: Partial<Settings>,
): Promise<Partial<Settings>> {
  const changes = patch.agentCommand && !patch.agent ? { ...patch, agent: 'custom' as const } : patch;
  const settings = { ...current, ...changes };
  const usesCustom = [settings, ...Object.values(settings.stepAgents)].some(({ agent }) => agent === 'custom');
  if (usesCustom && settings.agentCommand.trim() === '')
    throw new Refusal('The custom agent needs a command.', { invalid: true });
  if (patch.base !== undefined && !(await localBranches(repo)).includes(patch.base)) {
    throw new Refusal(`The repository has no local branch "${patch.base}".`);
  }
  return changes;
}

async function configure(
  session: Session,
  before: Project,
  patch: Partial<Settings>,
  trusts = false,
): Promise<Project> {
  const project = {
    ...before,
    settings: { ...before.settings, ...(await checkedSettings(before.path, before.settings, patch)) },
  };
  return trust(session, project, trusts ? await currentFingerprints(session, project) : []);
}

async function relocated(session: Session, project: Project, folder: string): Promise<Project> {
  const path = await findRepository(folder);
  if (session.projects.all.some((other) => other.path === path && other !== project))
    throw new Refusal(`${path} is another project.`);
  const ids = new Set(
    (await session.tasks.store.all({ projectId: project.id }, ({ workspace }) => workspace?.worktree)).map(
      ({ id }) => id,
    ),
  );
  const folders = (await namesIn(session.home.worktrees)).filter((name) => ids.has(name.split('--')[0] ?? ''));
  await repairWorktrees(
    path,
    folders.map((name) => session.home.at('worktrees', name)),
  );
  return { ...project, path };
}

export const projectHandlers: Handlers<'project'> = {
  async 'project.detect'({ path }) {
    const [found, agents] = await Promise.all([detectProject(path), agentStatuses()]);
    const installed = agents.filter((agent) => agent.path);
    const agent = (installed.find(({ login }) => login !== 'none') ?? installed[0])?.name ?? DEFAULT_SETTINGS.agent;
    return { ...found, agents, proposed: { ...found.proposed, agent } };
  },

  async 'project.add'({ path: folder, settings, trust: trusts }, session) {
    const { path, name, proposed } = await detectProject(folder);
    if (session.projects.all.some((project) => project.path === path)) {
      throw new Refusal(`${path} is a project already. Change it in the settings, or with \`ralphboard project set\`.`);
    }
    const env = await userEnvironment();
    const agent = settings.agentCommand
      ? 'custom'
      : (AGENTS.find((each) => executableOf(each, env)) ?? DEFAULT_SETTINGS.agent);
    // Detected commands come from the repository, so they are taken up only once they are trusted.
    const detected = trusts ? { setup: proposed.setup, checks: proposed.checks } : {};
    const defaults = { ...DEFAULT_SETTINGS, agent, base: proposed.base, copyFiles: proposed.copyFiles, ...detected };
    return configure(
      session,
      { id: newId(), name, path, settings: defaults, trusted: [], sample: false },
      settings,
      trusts,
    );
  },

  'project.addSample': (_, session) => addSample(session),

  async 'project.set'({ project: name, settings, trust: trusts, path }, session) {
    const found = findProject(session, name);
    return configure(session, path ? await relocated(session, found, path) : found, settings, trusts);
  },

  async 'project.trust'({ project, fingerprints }, session) {
    await trust(session, findProject(session, project), fingerprints);
    return null;
  },

  async 'project.remove'({ project: name }, session) {
    const { id } = findProject(session, name);
    const tasks = await session.tasks.store.all({ projectId: id });
    const contexts = tasks.map((task) => taskContext(session, task));
    let unfinished = 0;
    for (const context of contexts.filter(({ task }) => task.deletedAt === null)) {
      if (context.task.jobs.length > 0 || (await hasUnmergedWork(context).catch(() => false))) unfinished++;
    }
    if (unfinished > 0)
      throw new Refusal(`The project has ${count(unfinished, 'task')} with unmerged work. Merge or delete them first.`);
    for (const context of contexts.filter(({ task }) => task.workspace)) {
      await releaseWorkspace(context);
      await removeTree(session.home.logFolder(context.task.id));
    }
    await session.projects.remove(id);
    return null;
  },

  'project.cards': ({ project, deleted = false }, session) =>
    session.tasks.cardsJson(findProject(session, project).id, deleted),

  async 'project.search'({ project, text }, session) {
    const words = text.toLowerCase().split(/\s+/);
    const found = await session.tasks.store.all(
      { projectId: findProject(session, project).id, deleted: false },
      (task) => {
        const haystack = `${task.id} ${task.title} ${task.spec}`.toLowerCase();
        return words.every((word) => haystack.includes(word));
      },
    );
    return found.map(({ id }) => id);
  },

  async 'project.tasks'({ project, orAll, deleted = false }, session) {
    const projectId = project === undefined ? undefined : (orAll ? maybeProject : findProject)(session, project)?.id;
    const listed: TaskJson[] = [];
    for await (const page of session.tasks.store.pages({ projectId, deleted })) {
      const runs = Map.groupBy(await session.runs.ofTasks(page.map(({ id }) => id)), ({ taskId }) => taskId);
      listed.push(...page.map((task) => toTaskJson(session.tasks.latest(task), runs.get(task.id) ?? [])));
    }
    return listed;
  },
};
