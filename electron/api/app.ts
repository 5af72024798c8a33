import { arch, release } from 'node:os';
import { count } from '@shared/text';
import { version } from '../../package.json';
import { agentStatuses } from '../agents/registry';
import { diagnose } from '../projects/doctor';
import { spentToday } from '../runs/process';
import { freeStorage, measureStorage } from '../workspace/storage';
import { userEnvironment } from '../runners/environment';
import { redact } from '../support/app-log';
import { readIfPresent } from '../support/files';
import type { Handlers } from './types';

const LOG_LINES = 200;

export const appHandlers: Handlers<'app'> = {
  async 'app.overview'(_, session) {
    const { projects, tasks } = session;
    const [notable, spent] = await Promise.all([tasks.notable(), spentToday(session)]);
    return { projects: projects.all, preferences: projects.preferences, notable, spentToday: spent };
  },

  async 'app.status'(_, session) {
    const { home, mode, tasks } = session;
    const having = (activity: string): number => tasks.active.filter((task) => task.activity === activity).length;
    const counts = { running: having('running'), queued: having('queued'), waiting: having('waiting') };
    return { pid: process.pid, version, home: home.root, mode, ...counts, spentToday: await spentToday(session) };
  },

  async 'app.quit'(_, session) {
    setImmediate(session.quit);
    return null;
  },

  async 'app.pauseAll'(_, { tasks }) {
    await Promise.allSettled(tasks.active.map(({ id }) => tasks.dispatch(id, { type: 'pause' })));
    return null;
  },

  'app.agents': () => agentStatuses(),
  'app.doctor': (_, session) => diagnose(session),
  'app.spending': (_, { runs }) => runs.byDay(),
  'app.storage': (_, session) => measureStorage(session),
  'app.freeStorage': (_, session) => freeStorage(session).then(() => measureStorage(session)),
  'app.setPreferences': (patch, { projects }) => projects.setPreferences(patch),

  async 'app.changedSince'({ since }, { tasks, runs }) {
    const cards = (await tasks.store.changedSince(since)).filter(({ rootId }) => !rootId);
    return { cards, costUsd: await runs.spentSince(since) };
  },

  /** Versions, the doctor's findings and the end of the app's log. No spec, prompt, command or agent output. */
  async 'app.diagnostics'(_, session) {
    const { projects, tasks, log, mode } = session;
    const lines = [
      `Ralphboard ${version} (${mode}), Electron ${process.versions.electron}, ${process.platform} ${release()} ${arch()}`,
      `${count(projects.all.length, 'project')}, ${count(tasks.active.length, 'active task')}`,
      ...(await diagnose(session)).map(({ name, level, detail }) => `${level} ${name}: ${detail}`),
      '',
      ...(readIfPresent(log.path) ?? '').split('\n').slice(-LOG_LINES),
    ];
    return redact(lines.join('\n'), { ...process.env, ...(await userEnvironment()) });
  },
};
