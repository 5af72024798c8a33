import { defuse } from '@shared/escapes';
import { renderActivity } from '../agents/activity';
import { agentNamed } from '../agents/registry';
import { readPage } from '../runs/log-pages';
import { closeShell, openShell, shellLog } from '../workspace/shell';
import { findContext, findTask } from './lookup';
import type { Handlers } from './types';

export const logHandlers: Handlers<'log' | 'shell'> = {
  async 'log.read'({ runId, view, from, before }, session) {
    const run = await session.runs.get(runId);
    const agent = run?.agent ? agentNamed(run.agent) : undefined;
    const path = run ? session.home.runFile(run, 'log') : shellLog(session, runId);
    const wholeLines = view === 'activity' && agent?.read !== undefined;
    const { data, ...range } = await readPage(path, { from, before, wholeLines, isLive: session.terminals.has(runId) });
    const text = data.toString();
    // A shell is the user's own terminal. A run's output is untrusted.
    if (!run || view === 'bytes') return { ...range, text };
    return { ...range, text: view === 'raw' ? defuse(text) : renderActivity(text, agent) };
  },

  async 'log.watch'({ runId, on }, { watching }) {
    if (on) watching.add(runId);
    else watching.delete(runId);
    return null;
  },

  async 'log.input'({ runId, data }, { terminals }) {
    terminals.get(runId)?.write(data);
    return null;
  },

  async 'log.resize'({ runId, cols, rows }, { terminals }) {
    terminals.get(runId)?.resize(cols, rows);
    return null;
  },

  async 'shell.open'({ id }, session) {
    const context = await findContext(session, id);
    await openShell(context);
    return { runId: context.task.id };
  },

  async 'shell.close'({ id }, session) {
    await closeShell(session, (await findTask(session, id)).id);
    return null;
  },
};
