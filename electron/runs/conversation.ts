import type { AgentName } from '@shared/agents';
import type { Run } from '@shared/model/run';
import { isAgentStep, isIteration, STEPS, type AgentStep } from '@shared/steps';
import { parseEvent } from '../agents/reading';
import { agentNamed } from '../agents/registry';
import type { Agent } from '../agents/types';
import { rewoundIterations } from '../core/iterations';
import type { TaskContext } from '../state/services';
import { Home } from '../support/home';
import { readPage } from './log-pages';

export interface Conversation {
  agent: AgentName;
  step: AgentStep;
  id: string;
}

/** Each CLI names its conversation among its first events. The log is the agent's to write, so an id is checked. */
async function conversationIn(home: Home, run: Run, agent: Agent): Promise<string | undefined> {
  const { data } = await readPage(home.runFile(run, 'log'), { from: 0, wholeLines: true, isLive: false });
  const events = data
    .toString()
    .split('\n')
    .flatMap((line) => agent.read?.(parseEvent(line) ?? {}) ?? []);
  return events.flatMap((event) => (event.type === 'thread' && /^\w[\w-]*$/.test(event.id) ? event.id : []))[0];
}

/** The latest of the task's conversations that a person could go on with. A reviewer's is not about doing the work. */
export async function lastConversation({ home, runs, task }: TaskContext): Promise<Conversation | null> {
  const rewound = rewoundIterations(task);
  for (const run of (await runs.ofTasks([task.id])).toReversed()) {
    const { agent, step, iteration } = run;
    if (!agent || !isAgentStep(step) || STEPS[step].output === 'verdict' || !agentNamed(agent).resume) continue;
    if (run.isIsolated || (isIteration(step) && rewound.includes(iteration ?? 0))) continue;
    const id = await conversationIn(home, run, agentNamed(agent));
    if (id) return { agent, step, id };
  }
  return null;
}
