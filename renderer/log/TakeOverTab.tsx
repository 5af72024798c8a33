import type { ReactNode } from 'react';
import { AGENT_KINDS } from '@shared/agents';
import { isTakeOver } from '@shared/steps';
import type { TabProps } from '../state/view';
import { Loading } from '../ui/States';
import { LogView } from './LogView';

export function TakeOverTab({ runs }: TabProps): ReactNode {
  const run = runs.findLast(({ step, endedAt }) => isTakeOver(step) && endedAt === null);
  if (!run) return <Loading />;
  const tools = (
    <p className="text-muted text-xs">
      {run.agent
        ? `This is the last conversation of ${AGENT_KINDS[run.agent].label}. No cap counts what you spend in it.`
        : 'This agent has no conversation to go on with, so this is a shell in its worktree.'}
    </p>
  );
  const status = 'Hand back, or leave the program, to commit the work and let the task go on. F6 leaves the terminal.';
  return (
    <LogView isShell isConversation={run.agent !== null} runId={run.id} view="bytes" tools={tools} status={status} />
  );
}
