import { useState, type ReactNode } from 'react';
import type { ItemCommand, ScriptChange } from '@shared/model/failure';
import { untrustedIn } from '@shared/sharing';
import { call } from '../state/api';
import { attempt } from '../state/attempt';
import { placeOf, useBoard } from '../state/board';
import type { Prompt } from '../state/view';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Labelled } from '../ui/Form';
import { Code, Notice } from '../ui/States';
import { TextDiff } from '../ui/TextDiff';
import { SharedCommands } from './Sharing';

interface TrustDialogProps {
  question: Extract<Prompt, { kind: 'trust' }>;
  /** `trust`, or `skip` to go on without the script, or null to do nothing. */
  answer(value: string | null): void;
}

function Script({ name, before, after }: ScriptChange): ReactNode {
  const path = `.ralph/${name}`;
  const state = before === null ? '' : after === null ? ', removed' : ', changed since you trusted it';
  return (
    <section aria-label={path} className="flex shrink-0 flex-col gap-1">
      <h3 className="label">
        {path}
        {state}
      </h3>
      {before === null ? (
        <Code label={`The text of ${path}`}>{after}</Code>
      ) : (
        <div className="bg-well rounded-md border py-2">
          <TextDiff before={before} after={after ?? ''} />
        </div>
      )}
    </section>
  );
}

const Commands = ({ verify }: { verify: ItemCommand[] }): ReactNode => (
  <ul tabIndex={0} aria-label="Commands by item" className="divide-y overflow-y-auto rounded-lg border">
    {verify.map(({ itemId, title, command }) => (
      <li key={itemId} className="px-3 py-2">
        <p className="text-muted truncate text-xs">
          <span className="mr-2 font-mono">{itemId}</span>
          {title}
        </p>
        <p className="font-mono text-xs leading-5 whitespace-pre-wrap wrap-anywhere">$ {command}</p>
      </li>
    ))}
  </ul>
);

export function TrustDialog({
  question: { scripts, verify, shared, taskId, projectId },
  answer,
}: TrustDialogProps): ReactNode {
  const settings = useBoard(({ projects }) => projects.find(({ id }) => id === projectId)?.settings);
  const [args, setArgs] = useState({
    loopPlanArgs: settings?.loopPlanArgs ?? '',
    loopBuildArgs: settings?.loopBuildArgs ?? '',
  });
  const isLoop = verify.length === 0 && (scripts.length > 0 || shared.length === 0);
  const trust = (): Promise<boolean> =>
    attempt(async () => {
      if (isLoop) await call('project.set', { project: projectId, settings: args });
      answer('trust');
    });
  const chooseBuiltIn = (): Promise<boolean> =>
    attempt(() => call('task.edit', { id: taskId, settings: { ownLoop: false } }).then(() => answer('skip')));
  const keepOwn = (): Promise<boolean> =>
    attempt(async () => {
      await call('project.set', {
        project: projectId,
        settings: Object.fromEntries(shared.map(({ key }) => [key, settings?.[key]])),
      });
      answer('skip');
    });
  const subject = isLoop
    ? "this repository's .ralph/loop.sh"
    : verify.length > 0
      ? "this task list's Verify commands"
      : untrustedIn(shared);

  const footer = (
    <>
      {isLoop && (
        <Button
          className="mr-auto"
          title="Settings can turn loop.sh off for the whole project"
          onClick={() => void chooseBuiltIn()}
        >
          Use the built-in loop for this card
        </Button>
      )}
      {shared.length > 0 && (
        <Button className="mr-auto" onClick={() => void keepOwn()}>
          Keep my own
        </Button>
      )}
      <Button onClick={() => answer(null)}>Cancel</Button>
      <Button look="primary" onClick={() => void trust()}>
        Trust and run
      </Button>
    </>
  );
  const field = (key: keyof typeof args, label: string, example: string): ReactNode => (
    <Labelled label={label} help={`For the whole project. Such as: ${example}`}>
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
      title={`Trust ${subject}?`}
      description={`What you trust runs on ${placeOf(projectId)}: with all your permissions, unless the card has a sandbox. You are asked again if it changes.`}
      footer={footer}
      onClose={() => answer(null)}
    >
      {shared.length > 0 && <SharedCommands commands={shared} />}
      {scripts.map((script) => (
        <Script key={script.name} {...script} />
      ))}
      {isLoop ? (
        <>
          <Notice tone="warning">
            Most of these scripts never end by themselves, so give them a limit below. Many also push after every
            iteration
            {scripts.some(({ after }) => /\bgit\b.*\bpush\b/.test(after ?? '')) && ', and this one does'}. Its cost is
            not reported, so no dollar cap applies.
          </Notice>
          <div className="grid grid-cols-2 gap-4">
            {field('loopPlanArgs', 'Arguments to plan', 'plan 2')}
            {field('loopBuildArgs', 'Arguments to build', '20')}
          </div>
        </>
      ) : (
        verify.length > 0 && <Commands verify={verify} />
      )}
    </Dialog>
  );
}
