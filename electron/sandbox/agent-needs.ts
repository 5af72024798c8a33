import { resolve } from 'node:path';
import { AGENTS, type AgentName } from '@shared/agents';
import { readOwnLoop } from '../agents/loop-folder';
import { agentNamed } from '../agents/registry';
import type { Needs } from '../agents/types';
import { hostsIn, providersIn, variablesIn } from '../formats/addresses';
import { filesRun } from '../formats/commands';
import type { Env } from '../runners/environment';
import type { ProcessRequest } from '../runners/types';
import type { TaskContext } from '../state/services';
import { settingsIn } from './findings';

/** What the agent CLIs in one sandbox need, together. */
export interface Provided {
  needs: Needs[];
  hosts: string[];
  isLogin(variable: string): boolean;
  /** The login files of the other CLIs. */
  hidden: string[];
}

/** The text of a user's own agent or loop, as it stands in their checkout. */
async function scriptOf({ project, settings }: TaskContext, name: AgentName): Promise<string> {
  if (agentNamed(name).runsWholeLoop) {
    const files = (await readOwnLoop(project))?.files ?? [];
    return files.flatMap(({ name: file, content }) => (file.endsWith('.md') ? [] : String(content))).join('\n');
  }
  const quoted = settings.agentCommand.match(/(?<=["'])\/[^"']+/g) ?? [];
  const files = [...filesRun([settings.agentCommand]), ...quoted].map((file) =>
    settingsIn(resolve(project.path, file)),
  );
  return [settings.agentCommand, ...(await Promise.all(files))].join('\n');
}

/** A script is taken to run each CLI that it names. */
async function clisOf(context: TaskContext, name: AgentName): Promise<AgentName[]> {
  if (agentNamed(name).needs) return [name];
  const words = new Set((await scriptOf(context, name)).match(/(?<![\w.-])[a-z]+(?![\w./-])/g));
  return AGENTS.filter((each) => words.has(agentNamed(each).executable ?? ''));
}

/** Those of every CLI but these. */
export const loginFiles = (env: Env, spared: AgentName[] = []): string[] =>
  AGENTS.flatMap((name) => (!spared.includes(name) && agentNamed(name).needs?.(env, '').loginFiles) || []);

export async function provideFor(context: TaskContext, { agent, env }: ProcessRequest): Promise<Provided> {
  const clis = agent ? await clisOf(context, agent.name) : [];
  const needs = clis.flatMap((name) => agentNamed(name).needs?.(env, name === agent?.name ? agent.model : '') ?? []);
  const values = needs.flatMap(({ addresses }) =>
    Object.keys(env).flatMap((name) => (addresses.variables.test(name) && env[name]) || []),
  );
  const texts = [
    ...values,
    ...(await Promise.all(needs.flatMap(({ addresses }) => addresses.files.filter(Boolean).map(settingsIn)))),
  ];
  const named = texts.flatMap(variablesIn);
  return {
    needs,
    hosts: [
      ...needs.flatMap(({ hosts }) => hosts),
      ...values.filter((value) => value.startsWith('http')).flatMap(hostsIn),
      ...texts.flatMap(providersIn),
    ],
    isLogin: (variable) =>
      named.includes(variable) || needs.some(({ loginVariables }) => loginVariables.test(variable)),
    hidden: loginFiles(env, clis),
  };
}
