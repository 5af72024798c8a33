import { resolve } from 'node:path';
import { AGENTS, type AgentName } from '@shared/agents';
import { readOwnLoop } from '../agents/loop-folder';
import { agentNamed } from '../agents/registry';
import type { Needs } from '../agents/types';
import { hostsIn, providersIn, variablesIn } from '../formats/addresses';
import { filesRun } from '../formats/commands';
import type { Env } from '../runners/environment';
import { SandboxFolder } from '../runners/sandbox/folder';
import type { ProcessRequest } from '../runners/types';
import type { TaskContext } from '../state/services';
import { settingsIn } from './findings';
import { resolved } from './view';

/** What the agent CLIs in one sandbox need, together. */
export interface Provided {
  needs: Needs[];
  hosts: string[];
  isLogin(variable: string): boolean;
  /** The private files of the other CLIs. */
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
export const privateFiles = (env: Env, spared: AgentName[] = []): string[] =>
  AGENTS.flatMap(
    (name) => (!spared.includes(name) && agentNamed(name).needs?.(env, { model: '', folder: '' }).privateFiles) || [],
  );

export async function provideFor(context: TaskContext, { agent, env, cwd }: ProcessRequest): Promise<Provided> {
  const clis = agent ? await clisOf(context, agent.name) : [];
  const folder = resolved(cwd);
  const { kept } = new SandboxFolder(folder);
  const needs = clis.flatMap(
    (name) => agentNamed(name).needs?.(env, { model: name === agent?.name ? agent.model : '', folder, kept }) ?? [],
  );
  const namesAddress = (variable: string): boolean => needs.some(({ addresses }) => addresses.variables.test(variable));
  const values = Object.entries(env).flatMap(([variable, value]) => (namesAddress(variable) ? value : []));
  const files = needs.flatMap(({ addresses }) => addresses.files).filter(Boolean);
  const texts = [...values, ...(await Promise.all(files.map(settingsIn)))];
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
    hidden: privateFiles(env, clis),
  };
}
