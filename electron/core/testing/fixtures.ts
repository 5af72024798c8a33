import { newItem } from '@shared/item';
import { DEFAULT_SETTINGS } from '@shared/settings';
import { decide } from '../decide';
import { newFlow, newTask } from '../new-task';
import { update } from '../task';
import { proofSettings } from '../verification';

export const item = (id, fields = {}) => newItem({ id, title: `Item ${id}`, ...fields });

export function flow(name, fields = {}) {
  const source = { path: 'f', name: 'f', format: 'f', text: '' };
  if (name === 'tasks') return { name, source, items: [item('a')], ...fields };
  return { ...(name === 'prd' ? { name, source, items: [item('a')], signedOff: null } : newFlow(name)), ...fields };
}

/** A new task, with these changes. */
export const task = (changes = {}) =>
  update(newTask({ id: 't', projectId: 'p', createdAt: 0, brief: { title: 'A task', spec: 'A spec' } }), changes);

export const context = (settings = {}, fields = {}) => ({
  now: 0,
  projectSettings: { ...DEFAULT_SETTINGS, ...settings },
  hasLoopScript: false,
  dailyLimit: null,
  subscriptions: [],
  ...fields,
});

export const workspace = (fields = {}) => ({
  branch: 'b',
  base: 'main',
  worktree: 'w',
  head: { commit: 'c', hasEdits: false },
  conflicts: [],
  ...fields,
});

export const proof = (commands = ['test'], fields = {}) => ({
  kind: 'checks',
  commit: 'c',
  inputs: { commands, base: 'main' },
  outcomes: commands.map((command) => ({ command, passed: true, output: '', failsOnBase: false })),
  warnings: [],
  ...fields,
});

export const furtherProof = (kind, status, fields = {}) => ({
  kind,
  commit: 'c',
  status,
  summary: `It ${status}.`,
  output: '',
  ...fields,
});

export const checked = (fields = {}) => ({
  proof: proof(),
  further: [],
  madeUnder: proofSettings(DEFAULT_SETTINGS),
  changed: true,
  commitError: null,
  ...fields,
});

/** A task in Review on which the check `test` has passed. */
export const finished = (changes = {}) =>
  update(
    task({
      phase: { name: 'finished' },
      plan: { approval: { version: null } },
      workspace: workspace(),
      proofs: [proof()],
    }),
    changes,
  );

export const agentResult = (fields = {}, tree = 'base') => ({
  agent: 'claude',
  failure: null,
  claimed: false,
  denials: [],
  promise: null,
  verdict: null,
  question: null,
  body: 'Said',
  plan: null,
  answer: null,
  mergeMessage: null,
  work: { startCommit: 'a', startTree: 'base', commit: 'a', tree, commitError: null },
  ...fields,
});

/** The task after these events. An event about a job is about its first. */
export const after = (from, known, ...events) =>
  events.reduce(
    (sofar, event) => decide(sofar, event.jobId ? { ...event, jobId: sofar.jobs[0].id } : event, known),
    from,
  );
