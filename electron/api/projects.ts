import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { AGENTS } from '@shared/agents';
import type { Project } from '@shared/model/settings';
import type { TaskJson } from '@shared/model/task-json';
import type { TaskView } from '@shared/model/task-view';
import { Refusal } from '@shared/refusal';
import { DEFAULT_SETTINGS, keysOf } from '@shared/settings';
import { SHARED_FILE, SHARED_KEYS } from '@shared/sharing';
import { toTaskJson } from '@shared/task-json';
import { count } from '@shared/text';
import { agentStatuses, executableOf } from '../agents/registry';
import { withChosen } from '../core/sharing';
import { hasJobs } from '../core/status';
import { refuse } from '../core/task';
import { detectProject } from '../projects/detect';
import { addSample } from '../projects/sample';
import { configure, reconfigure, relocated } from '../projects/settings';
import { writeSharedFile } from '../projects/shared-file';
import { changingSettings, takeUpShared } from '../projects/sharing';
import { trust } from '../projects/trust';
import { userEnvironment } from '../runners/environment';
import { sandboxProblem } from '../runners/sandbox/probe';
import { taskContext, type TaskContext } from '../state/services';
import { filesOf, sweepStored } from '../state/stored-files';
import { newId } from '../support/ids';
import { hasUnmergedWork } from '../workspace/base';
import { freeCleanCheckout } from '../workspace/clean-place';
import { findFilesToCopy } from '../workspace/copied-files';
import { freeStorage } from '../workspace/storage';
import { requireRepository } from '../workspace/worktrees';
import { findProject, maybeProject } from './lookup';
import type { Handlers, Session } from './types';

/** A repository that has gone holds nothing that removing its project could lose. */
const isUnfinished = async (context: TaskContext): Promise<boolean> =>
  hasJobs(context.task) || (existsSync(join(context.project.path, '.git')) && (await hasUnmergedWork(context)));

async function withShared(session: Session, { id }: Project): Promise<Project> {
  await takeUpShared(session, id);
  return session.projects.get(id);
}

export const projectHandlers: Handlers<'project'> = {
  async 'project.detect'({ path }) {
    const [found, agents, problem] = await Promise.all([detectProject(path), agentStatuses(), sandboxProblem()]);
    const installed = agents.filter((agent) => agent.path);
    const agent = (installed.find(({ login }) => login !== 'none') ?? installed[0])?.name ?? DEFAULT_SETTINGS.agent;
    const permissions = problem ? 'guarded' : 'sandbox';
    return { ...found, agents, sandboxProblem: problem, proposed: { ...found.proposed, agent, permissions } };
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
    const detected = trusts ? { setup: proposed.setup, checks: proposed.checks, run: proposed.run } : {};
    const { base, copyFiles } = proposed;
    const defaults = { ...DEFAULT_SETTINGS, agent, base, copyFiles, folder: proposed.folder, ...detected };
    const own = SHARED_KEYS.filter((key) => key in settings);
    const project = {
      id: newId(),
      name,
      path,
      settings: defaults,
      trusted: [],
      sample: false,
      sharing: { own, taken: [] },
    };
    return withShared(session, await configure(session, project, settings, trusts));
  },

  'project.addSample': (_, session) => addSample(session),

  async 'project.set'({ project: name, settings, trust: trusts, path, unset }, session) {
    const changed = await changingSettings(session, findProject(session, name).id, async (found) => {
      const project = withChosen(path ? await relocated(session, found, path) : found, keysOf(settings), unset);
      return reconfigure(session, project, settings, trusts);
    });
    return withShared(session, changed);
  },

  'project.shared': ({ project }, session) => takeUpShared(session, findProject(session, project).id),

  async 'project.share'({ project: name }, session) {
    const { id } = findProject(session, name);
    const { problem, untrusted } = await takeUpShared(session, id);
    if (problem) refuse(`${problem} Mend it or delete it first.`);
    if (untrusted.length > 0)
      refuse(
        `${SHARED_FILE} has settings that you have not trusted, and they would be overwritten. Trust them, or set your own.`,
      );
    requireRepository({ project: session.projects.get(id) });
    return changingSettings(session, id, async (project) => {
      const written = await writeSharedFile(project);
      // They live in the file from now on, so that what others change there reaches this user too.
      await session.projects.save(withChosen(project, [], [...SHARED_KEYS]));
      return written;
    });
  },

  async 'project.unmatched'({ project }, session) {
    const { path, settings } = findProject(session, project);
    return existsSync(path) ? (await findFilesToCopy(path, settings.copyFiles)).unmatched : [];
  },

  async 'project.trust'({ project, fingerprints }, session) {
    await withShared(
      session,
      await changingSettings(session, findProject(session, project).id, (found) => trust(session, found, fingerprints)),
    );
    return null;
  },

  async 'project.remove'({ project: name }, session) {
    const project = findProject(session, name);
    const { id } = project;
    const tasks = await session.tasks.store.all({ projectId: id });
    const contexts = tasks.map((task) => taskContext(session, task));
    let unfinished = 0;
    for (const context of contexts.filter(({ task }) => task.deletedAt === null)) {
      if (await isUnfinished(context)) unfinished++;
    }
    if (unfinished > 0)
      throw new Refusal(`The project has ${count(unfinished, 'task')} with unmerged work. Merge or delete them first.`);
    for (const context of contexts.filter(({ task }) => task.workspace)) await freeStorage(context);
    await freeCleanCheckout({ ...session, project });
    await session.spareKeeper.removeProject(project, tasks);
    await sweepStored(session, tasks.flatMap(filesOf));
    return null;
  },

  'project.cards': ({ project, deleted = false }, session) =>
    session.tasks.cardsJson(findProject(session, project).id, deleted),

  async 'project.search'({ project, text }, session) {
    const words = text.toLowerCase().split(/\s+/);
    const isMatch = ({ id, title, spec }: TaskView): boolean => {
      const haystack = `${id} ${title} ${spec}`.toLowerCase();
      return words.every((word) => haystack.includes(word));
    };
    const found: string[] = [];
    for await (const page of session.tasks.views({ projectId: findProject(session, project).id, deleted: false }))
      found.push(...page.filter(isMatch).map(({ id }) => id));
    return found;
  },

  async 'project.tasks'({ project, orAll, deleted = false }, session) {
    const projectId = project === undefined ? undefined : (orAll ? maybeProject : findProject)(session, project)?.id;
    await session.watchers.headsSeen();
    const listed: TaskJson[] = [];
    for await (const page of session.tasks.views({ projectId, deleted })) {
      const runs = Map.groupBy(await session.runs.ofTasks(page.map(({ id }) => id)), ({ taskId }) => taskId);
      listed.push(...page.map((view) => toTaskJson(view, runs.get(view.id) ?? [])));
    }
    return listed;
  },
};
