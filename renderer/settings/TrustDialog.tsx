import { useState, type ReactNode } from 'react';
import { call } from '../state/api';
import { attempt } from '../state/attempt';
import { useBoard } from '../state/board';
import type { Prompt } from '../state/view';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Labelled } from '../ui/Form';
import { Code, Notice } from '../ui/States';

interface TrustDialogProps {
  question: Extract<Prompt, { kind: 'trust' }>;
  /** `trust`, or `skip` to go on without the script, or null to do nothing. */
  answer(value: string | null): void;
}

export function TrustDialog({ question: { script, commands, projectId }, answer }: TrustDialogProps): ReactNode {
  const settings = useBoard(({ projects }) => projects.find(({ id }) => id === projectId)?.settings);
  const [args, setArgs] = useState({
    loopPlanArgs: settings?.loopPlanArgs ?? '',
    loopBuildArgs: settings?.loopBuildArgs ?? '',
  });
  const decide = (value: string, change: object): Promise<boolean> =>
    attempt(() => call('project.set', { project: projectId, settings: change }).then(() => answer(value)));
  const footer = (
    <>
      {script !== null && (
        <Button className="mr-auto" onClick={() => void decide('skip', { ownLoop: false })}>
          Use the built-in loop instead
        </Button>
      )}
      <Button onClick={() => answer(null)}>Cancel</Button>
      <Button look="primary" onClick={() => void decide('trust', args)}>
        Trust and run
      </Button>
    </>
  );
  const title = script === null ? "Trust this task list's Verify commands?" : "Trust this repository's .ralph/loop.sh?";
  const field = (key: keyof typeof args, label: string, help: string): ReactNode => (
    <Labelled label={label} help={help}>
      <input
        className="control font-mono text-xs"
        value={args[key]}
        onChange={(event) => setArgs({ ...args, [key]: event.target.value })}
      />
    </Labelled>
  );

  return (
    <Dialog
      size="large"
      title={title}
      description="What you trust runs on this machine with all your permissions. You are asked again if it changes."
      footer={footer}
      onClose={() => answer(null)}
    >
      <Code label="What would run">{script ?? commands.join('\n')}</Code>
      {script !== null && (
        <>
          <Notice tone="warning">
            Most of these scripts never end by themselves, so give them a limit below. Many also push after every
            iteration
            {/\bgit\b.*\bpush\b/.test(script) && ', and this one does'}. Its cost is not reported, so no dollar cap
            applies. Trust covers the other scripts in .ralph too.
          </Notice>
          <div className="grid grid-cols-2 gap-4">
            {field('loopPlanArgs', 'Arguments to plan', 'Such as: plan 2')}
            {field('loopBuildArgs', 'Arguments to build', 'Such as: 20')}
          </div>
        </>
      )}
    </Dialog>
  );
}
