import { Refusal } from '@shared/refusal';
import { platform } from '../runners/platforms/current';
import type { AgentDriver } from './types';

export default {
  executable: null,
  reportsCost: false,
  installHint: '',
  loginHint: '',
  launch({ settings, env }) {
    if (settings.agentCommand.trim() === '')
      throw new Refusal('The custom agent has no command. Set one in the settings.');
    return platform.shell(settings.agentCommand, env);
  },
} satisfies AgentDriver;
