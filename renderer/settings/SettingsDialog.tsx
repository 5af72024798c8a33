import type { ReactNode } from 'react';
import type { Project } from '@shared/model/settings';
import { PREFERENCE_FIELDS, SETTING_GROUPS } from '@shared/setting-fields';
import { dollars } from '@shared/text';
import type { SharedView } from '@shared/views';
import { call, locateProject } from '../state/api';
import { attempt, useAttempt } from '../state/attempt';
import { useBoard } from '../state/board';
import { useRequest } from '../state/use-request';
import { ask, closeDialog, useView } from '../state/view';
import { Button } from '../ui/Button';
import { FieldRow } from './FieldRow';
import { PromptPreview } from './PromptPreview';
import { Raised } from './Raised';
import { Doctor, Spending } from './Reports';
import { SandboxWarning } from './SandboxWarning';
import { Share, SharedOrigin } from './Sharing';
import { Storage } from './Storage';
import { Sections } from './Sections';

function Location({ project: { id, name, path } }: { project: Project }): ReactNode {
  async function remove(): Promise<unknown> {
    const message =
      'Its cards and logs are deleted for good. The repository and its branches stay as they are, and so does saved work unless you free it first in Storage.';
    const answer = await ask({
      kind: 'confirm',
      title: `Remove ${name} from Ralphboard?`,
      message,
      action: 'Remove',
      danger: true,
    });
    return answer !== null && call('project.remove', { project: id }).then(closeDialog);
  }
  return (
    <div className="flex items-center gap-2 border-t pt-4">
      <p className="text-muted flex-1 font-mono text-xs wrap-anywhere">{path}</p>
      <Button onClick={() => void attempt(() => locateProject(id))}>It has moved…</Button>
      <Button look="danger" onClick={() => void attempt(remove)}>
        Remove project…
      </Button>
    </div>
  );
}

/** Clicking it saves an address that has just been typed, and that request is ahead of this one. */
function NotifyTest(): ReactNode {
  const [isBusy, run] = useAttempt();
  const test = (): Promise<boolean> => run(() => call('app.testNotification', {}), 'The test was accepted');
  return (
    <span className="mt-1.5 block">
      <Button small className="text-ink" disabled={isBusy} onClick={() => void test()}>
        Test
      </Button>
    </span>
  );
}

function projectSections(
  project: Project,
  taskId: string | undefined,
  shared: SharedView | undefined,
): Record<string, ReactNode> {
  const groups = Object.entries(SETTING_GROUPS).map(([name, fields]) => [
    name,
    <>
      {name === 'Permissions' && project.settings.permissions === 'sandbox' && <SandboxWarning />}
      {fields.map((field) => (
        <FieldRow
          key={field.key}
          field={field}
          value={project.settings[field.key]}
          extra={<SharedOrigin project={project} setting={field.key} shared={shared} />}
          save={(value) => call('project.set', { project: project.id, settings: { [field.key]: value } })}
        />
      ))}
      {name === 'Repository' && <Share project={project} shared={shared} />}
      {name === 'Repository' && <Location project={project} />}
    </>,
  ]);
  return { ...Object.fromEntries(groups), Prompts: <PromptPreview id={taskId} /> };
}

export function SettingsDialog({
  project,
  setting,
}: {
  project: Project | undefined;
  setting: string | undefined;
}): ReactNode {
  const preferences = useBoard((state) => state.preferences);
  const selectedId = useView((state) => state.selectedId);
  const anyId = useBoard(({ cards }) => (selectedId && cards.has(selectedId) ? selectedId : cards.keys().next().value));
  const dailyCap = useBoard((state) => state.dailyCap);
  const shared = useRequest('project.shared', project ? { project: project.id } : null, {
    follows: { anyCard: true },
  }).data;
  const { dailyBudget } = preferences;
  const raised = dailyCap > dailyBudget && (
    <Raised to={`${dollars(dailyCap)} for today`} chooseAgain={() => call('app.setPreferences', { dailyBudget })} />
  );
  const extras: Record<string, ReactNode> = { dailyBudget: raised, notifyUrl: <NotifyTest /> };
  const sections = {
    ...(project && projectSections(project, anyId, shared)),
    App: PREFERENCE_FIELDS.map((field) => (
      <FieldRow
        key={field.key}
        field={field}
        value={preferences[field.key]}
        extra={extras[field.key]}
        save={(value) => call('app.setPreferences', { [field.key]: value })}
      />
    )),
    Spending: <Spending />,
    Storage: <Storage />,
    Doctor: <Doctor />,
  };
  return (
    <Sections
      title={project ? `Settings for ${project.name}` : 'Settings'}
      description="Changes are saved as you make them, and apply from the next run."
      sections={sections}
      setting={setting}
    />
  );
}
