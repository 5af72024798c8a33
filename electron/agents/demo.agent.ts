import { resource } from '../support/installation';
import custom from './custom.agent';
import type { AgentDriver } from './types';

/** The script that plays an agent in the sample project. No other project can choose it. */
export default {
  ...custom,
  launch: () => ({ file: process.execPath, args: [resource('demo-agent.cjs')], env: { ELECTRON_RUN_AS_NODE: '1' } }),
} satisfies AgentDriver;
