import type { ReactNode } from 'react';
import type { Project, Settings } from '@shared/model/settings';
import { SETTING_GROUPS, type Field } from '@shared/setting-fields';
import { dollars } from '@shared/text';
import { call } from '../state/api';
import { attempt } from '../state/attempt';
import { useTaskRequest } from '../state/use-request';
import { LinkButton } from '../ui/Button';
import { FailedDialog } from '../ui/FailedDialog';
import { FieldRow } from './FieldRow';
import { PromptPreview } from './PromptPreview';
import { Raised } from './Raised';
import { Sections } from './Sections';
import { forgetUnsaved } from './unsaved';

export function TaskSettingsDialog({
  id,
  project,
  setting,
}: {
  id: string;
  project: Project;
  setting: string | undefined;
}): ReactNode {
  const detail = useTaskRequest('task.detail', { id });
  const task = detail.data?.task;
  if (!task) return <FailedDialog title="Task settings" request={detail} />;

  const { budget, maxIterations } = task.raisedLimits;
  const raised: Partial<Record<keyof Settings, string>> = {
    budget: budget === undefined ? undefined : dollars(budget),
    maxIterations: maxIterations?.toLocaleString('en'),
  };

  function row(field: Field<keyof Settings>): ReactNode {
    const own = task?.ownSettings[field.key];
    const reset = (): Promise<unknown> =>
      call('task.edit', { id, unset: [field.key] }).then(() => forgetUnsaved(field.key));
    const save = (value: unknown): Promise<unknown> => call('task.edit', { id, settings: { [field.key]: value } });
    const cap = raised[field.key];
    const extra = (
      <>
        {own !== undefined && <LinkButton onClick={() => void attempt(reset)}>Use the project's</LinkButton>}
        {cap && <Raised to={cap} chooseAgain={() => (own === undefined ? reset() : save(own))} />}
      </>
    );
    return (
      <FieldRow
        key={field.key}
        field={field}
        value={own === undefined ? project.settings[field.key] : own}
        extra={extra}
        save={save}
      />
    );
  }
  const groups = Object.entries(SETTING_GROUPS).map(([name, fields]) => [name, fields.map(row)]);
  const sections = { ...Object.fromEntries(groups), Prompts: <PromptPreview id={id} /> };
  return (
    <Sections
      title={`Settings for “${task.title}”`}
      description="What you change here applies to this task alone."
      sections={sections}
      setting={setting}
    />
  );
}
