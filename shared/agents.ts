export interface AgentKind {
  label: string;
  /** It cannot be named in the settings. */
  isUnlisted?: true;
  /**
   * One run of it is a whole loop. So it takes no prompt, its exit is its claim, it is never restarted, and there is
   * no iteration for a pause to wait for.
   */
  runsWholeLoop?: true;
  /** Guarded mode cannot hold it. */
  isUnconfined?: true;
  /** The levels of effort that its command line takes. */
  efforts?: readonly string[];
}

export const EFFORTS = ['minimal', 'low', 'medium', 'high', 'xhigh', 'max'] as const;

const ROWS = {
  claude: { label: 'Claude Code', efforts: EFFORTS.slice(1) },
  codex: { label: 'Codex', efforts: EFFORTS },
  gemini: { label: 'Gemini CLI' },
  opencode: { label: 'opencode', efforts: EFFORTS },
  custom: { label: 'Custom agent', isUnconfined: true },
  loop: { label: 'loop.sh', isUnlisted: true, runsWholeLoop: true, isUnconfined: true },
  demo: { label: 'Demo agent (scripted)', isUnlisted: true, isUnconfined: true },
} satisfies Record<string, AgentKind>;

export type AgentName = keyof typeof ROWS;

/** A row here registers `electron/agents/NAME.agent.ts`. */
export const AGENT_KINDS: Record<AgentName, AgentKind> = ROWS;

export const AGENT_NAMES = Object.keys(ROWS) as AgentName[];

/** The agents that a user can choose. */
export const AGENTS = AGENT_NAMES.filter((name) => !AGENT_KINDS[name].isUnlisted);

/** Reads `AGENT` or `AGENT:MODEL`. Null if it names no agent. */
export function parseAgent(text: string): { agent: (typeof AGENTS)[number]; model: string } | null {
  const [, name, model = ''] = /^(\w+)(?::(.+))?$/.exec(text) ?? [];
  const agent = AGENTS.find((each) => each === name);
  return agent ? { agent, model } : null;
}
