import { useState, type ReactNode } from 'react';
import type { AgentName } from '@shared/agents';
import type { AgentStatus, Detection } from '@shared/model/views';
import { aboutFolder } from '@shared/reports';
import { isSharedKey, SHARED_FILE } from '@shared/sharing';
import { callOn } from '../state/api';
import { useAttempt } from '../state/attempt';
import { loadOverview, showProject } from '../state/board';
import { useMachineName } from '../state/machine';
import { writeStored } from '../state/stored';
import { useRequest } from '../state/use-request';
import { closeDialog, useCloseOwnDialog } from '../state/view';
import { sandboxOfferKey } from '../task/SandboxOffer';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { Choice, Labelled, Select } from '../ui/Form';
import { offerKey } from '../ui/SettingOffer';
import { Loading, Notice } from '../ui/States';
import { PermissionChoice } from './PermissionChoice';
import { beginAddProject } from './begin-add-project';
import { describeLogin } from './describe-login';

type Choosable = Exclude<AgentName, 'demo'>;

const COMMAND_FIELDS = [
  ['checks', 'Checks', 'They must pass. One per line.'],
  ['setup', 'Set-up command', 'Runs in each new checkout.'],
  ['run', 'Preview command', 'Starts your app, on $PORT.'],
  ['copyFiles', 'Files to copy', 'Untracked ones, such as .env.'],
] as const;

const SWITCHES = [
  ['secondOpinion', 'Second opinion', 'A fresh agent reads finished work. That costs a run or more a card.'],
  ['stack', 'Stack chains', 'A card can build on the verified branch of another, with no merge.'],
  ['spareWorktree', 'Spare worktree', 'One is set up ahead of time, so that the next card starts at once.'],
] as const;

const linesOf = (text: string): string[] =>
  text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);

function warningAbout({ path, login, reportsCost, installHint, loginHint }: AgentStatus): string | null {
  if (!path) return `Install it with: ${installHint}`;
  if (login === 'none') return loginHint;
  return reportsCost ? null : 'It reports no cost. For a dollar cap, give it a price in Settings.';
}

function Form({ found }: { found: Detection }): ReactNode {
  const { path, name, branches, agents, proposed, hasOwnLoop, sandboxProblem, shared } = found;
  const initial = {
    base: proposed.base,
    agent: proposed.agent as Choosable,
    agentCommand: '',
    permissions: proposed.permissions,
    folder: proposed.folder,
    secondOpinion: true,
    stack: true,
    spareWorktree: true,
    setup: proposed.setup,
    run: proposed.run,
    checks: proposed.checks.join('\n'),
    copyFiles: proposed.copyFiles.join('\n'),
  };
  const [form, setForm] = useState(initial);
  const close = useCloseOwnDialog();
  const [isBusy, run] = useAttempt();
  const machine = useMachineName();
  const change = (fields: Partial<typeof form>): void => setForm({ ...form, ...fields });
  const textField = (key: 'agentCommand' | 'setup' | 'run' | 'checks' | 'copyFiles'): object => ({
    value: form[key],
    className: 'control field-sizing-content resize-none font-mono text-xs leading-5',
    onChange: (event: { target: { value: string } }) => change({ [key]: event.target.value }),
  });
  const agent = agents.find((each) => each.name === form.agent);

  const canAdd = !isBusy && (form.agent !== 'custom' || form.agentCommand.trim() !== '');

  const add = (): Promise<boolean> =>
    run(async () => {
      const chosen = { ...form, checks: linesOf(form.checks), copyFiles: linesOf(form.copyFiles) };
      // What was left empty, or as the repository's file has it, is no choice of the user's own, and follows that file.
      const isLeft = (key: string): boolean => {
        const name = key as keyof typeof form;
        return (
          isSharedKey(key) && form[name] === initial[name] && (form[name] === '' || shared.values?.[key] !== undefined)
        );
      };
      const settings = Object.fromEntries(Object.entries(chosen).filter(([key]) => !isLeft(key)));
      const { id } = await callOn(machine)('project.add', { path, settings });
      writeStored(offerKey('secondOpinion', id), true);
      writeStored(offerKey('stack', id), true);
      writeStored(offerKey('spareWorktree', id), true);
      if (!sandboxProblem) writeStored(sandboxOfferKey(id), true);
      await loadOverview();
      await showProject(id);
      close();
    });
  const footer = (
    <>
      <span className="text-muted mr-auto text-xs">Read the commands: they run on {machine ?? 'this machine'}.</span>
      <Button onClick={closeDialog}>Cancel</Button>
      <Button look="primary" disabled={!canAdd} onClick={() => void add()}>
        Add project
      </Button>
    </>
  );

  return (
    <Dialog
      title={machine ? `Add ${name} on ${machine}` : `Add ${name}`}
      description={path}
      footer={footer}
      onSubmit={() => canAdd && void add()}
    >
      {shared.values && (
        <Notice>
          The commands and limits come from this repository's {SHARED_FILE}. You will be shown its commands before they
          first run.
        </Notice>
      )}
      {shared.problem && <Notice tone="warning">{shared.problem}</Notice>}
      {proposed.folder && <Notice>{aboutFolder(path, proposed.folder)}</Notice>}
      <div className="grid grid-cols-2 gap-4">
        <Labelled label="Agent" help={agent && warningAbout(agent)}>
          <Select<Choosable>
            value={form.agent}
            options={[
              ...agents.map((each) => [each.name as Choosable, `${each.label} (${describeLogin(each)})`] as const),
              ['custom', 'A command of my own'],
            ]}
            onChange={(next) => change({ agent: next })}
          />
        </Labelled>
        <Labelled label="Base branch">
          <Select value={form.base} options={branches} onChange={(base) => change({ base })} />
        </Labelled>
      </div>
      {form.agent === 'custom' && (
        <Labelled label="Agent command" help="It runs in the worktree, with the prompt on stdin.">
          <input required {...textField('agentCommand')} />
        </Labelled>
      )}
      <PermissionChoice
        value={form.permissions}
        isCustom={form.agent === 'custom'}
        sandboxProblem={sandboxProblem}
        onChange={(permissions) => change({ permissions })}
      />
      <section className="flex flex-col gap-2 border-t pt-4">
        {COMMAND_FIELDS.map(([key, label, help]) => (
          <Labelled beside narrow key={key} label={label} help={help}>
            <textarea {...textField(key)} />
          </Labelled>
        ))}
      </section>
      <section className="flex flex-col gap-1.5 border-t pt-4">
        {SWITCHES.map(([key, label, help]) => (
          <Choice inline key={key} label={label} checked={form[key]} onChange={(isOn) => change({ [key]: isOn })}>
            {help}
          </Choice>
        ))}
      </section>
      {hasOwnLoop && (
        <Notice>This repository has its own .ralph/loop.sh. You will be shown it before it first runs.</Notice>
      )}
    </Dialog>
  );
}

export function AddProjectDialog({ path }: { path: string }): ReactNode {
  const machine = useMachineName();
  const { data, error } = useRequest('project.detect', { path });
  if (data) return <Form key={path} found={data} />;
  const footer = error && (
    <Button look="primary" onClick={() => beginAddProject(machine)}>
      Choose another folder
    </Button>
  );
  return (
    <Dialog title="Add a project" footer={footer}>
      {error ? (
        <div role="alert">
          <Notice tone="danger">{error}</Notice>
        </div>
      ) : (
        <Loading />
      )}
    </Dialog>
  );
}
