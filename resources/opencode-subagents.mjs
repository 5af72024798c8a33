// A plugin for opencode, which prints the steps of its main session only. This prints what each subagent's step has used.
export const RalphboardSubagents = async () => {
  const subagents = new Set();
  return {
    /** @param {{ event: { type: string, properties: { info: Record<string, string>, part: Record<string, string> } } }} input */
    async event({ event: { type, properties } }) {
      if (type === 'session.created' && properties.info.parentID) subagents.add(properties.info.id);
      const { part } = properties;
      if (type === 'message.part.updated' && part.type === 'step-finish' && subagents.has(part.sessionID))
        process.stdout.write(`${JSON.stringify({ type: 'subagent_step_finish', part })}\n`);
    },
  };
};
