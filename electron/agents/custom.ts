import { Refusal } from '@shared/refusal';
import { platform } from '../process/platform';
import { resource } from '../support/installation';
import type { Agent } from './types';

export const custom: Agent = {
  label: 'Custom agent',
  executable: null,
  reportsCost: false,
  installHint: '',
  loginHint: '',
  launch({ settings, env }) {
    if (settings.agentCommand.trim() === '')
      throw new Refusal('The custom agent has no command. Set one in the settings.');
    return platform.shell(settings.agentCommand, env);
  },
};

/** The script that plays an agent in the sample project. No other project can choose it. */
export const demo: Agent = {
  ...custom,
  label: 'Demo agent (scripted)',
  launch: () => ({ file: process.execPath, args: [resource('demo-agent.cjs')], env: { ELECTRON_RUN_AS_NODE: '1' } }),
};
