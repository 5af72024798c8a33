import type { AgentName } from '@shared/agents';
import type { AgentStep } from '@shared/steps';
import { agentNamed, executableOf } from '../agents/registry';
import type { Agent } from '../agents/types';
import { moneyLeft, moneyStop, type MoneyLeft } from '../core/limits';
import { agentOfJob } from '../core/settings';
import { userEnvironment } from '../runners/environment';
import type { JobContext } from '../state/services';
import { Halt } from '../support/errors';

/** The agent for a job, found and known to have money to spend. */
export interface ChosenAgent {
  name: AgentName;
  agent: Agent;
  model: string;
  executable: string;
  money: MoneyLeft | null;
}

/** Stops the job, before any iteration is spent, if the agent is missing or the money has run out. */
export async function chooseAgent({
  task,
  job,
  settings,
  tasks,
  accounts,
}: JobContext<AgentStep>): Promise<ChosenAgent> {
  const { agent: name, model } = agentOfJob(task, job, settings);
  const agent = agentNamed(name);
  const executable = executableOf(name, await userEnvironment(), settings) ?? '';
  if (agent.executable && !executable) {
    const where = settings.agent === name && settings.agentPath ? `at ${settings.agentPath}` : 'on the PATH';
    const message = `${agent.label} was not found ${where}. Install it with: ${agent.installHint}`;
    throw new Halt({ reason: 'setup', message, setting: 'agentPath' });
  }
  await accounts.checkLogin(name, settings);
  const money = moneyLeft(task, job, tasks.contextFor(task));
  if (money && money.dollars <= 0) throw new Halt(moneyStop(task, job, money.under));
  return { name, agent, model, executable, money };
}
