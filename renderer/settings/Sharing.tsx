import type { ReactNode } from 'react';
import type { SharedCommand } from '@shared/model/failure';
import type { Project, SettingKey } from '@shared/model/settings';
import type { SharedView } from '@shared/model/views';
import { fieldOf } from '@shared/setting-fields';
import { aboutIgnored, isSameValue, isSharedKey, SHARED_FILE, SHARED_KEYS } from '@shared/sharing';
import { someOf } from '@shared/text';
import { call } from '../state/api';
import { attempt, useAttempt } from '../state/attempt';
import { ask } from '../state/view';
import { Button, LinkButton } from '../ui/Button';
import { Notice } from '../ui/States';
import { TextDiff } from '../ui/TextDiff';

interface SharingProps {
  project: Project;
  shared: SharedView | undefined;
}

/** Beside a setting that the repository's file has too: which of the two is in force. */
export function SharedOrigin({ project, setting, shared }: SharingProps & { setting: SettingKey }): ReactNode {
  if (!isSharedKey(setting) || !shared?.values || !(setting in shared.values)) return null;
  const isSame = isSameValue(shared.values[setting], project.settings[setting]);
  if (shared.untrusted.some(({ key }) => key === setting))
    return <span className="text-orange">The repository's is not trusted yet.</span>;
  if (isSame && !project.sharing?.own.includes(setting)) return <span className="text-ink">As in {SHARED_FILE}.</span>;
  const follow = (): unknown =>
    attempt(() => call('project.set', { project: project.id, settings: {}, unset: [setting] }));
  return <LinkButton onClick={follow}>Use the repository's</LinkButton>;
}

export const SharedCommands = ({ commands }: { commands: SharedCommand[] }): ReactNode => (
  <ul aria-label={`To trust in ${SHARED_FILE}`} className="bg-panel shrink-0 divide-y rounded-lg border">
    {commands.map(({ key, before, after }) => (
      <li key={key} className="py-2">
        <p className="label px-2">
          {fieldOf(key)?.label}
          {after === '' && ', removed'}
        </p>
        <TextDiff before={before} after={after} />
      </li>
    ))}
  </ul>
);

export function Share({ project, shared }: SharingProps): ReactNode {
  const [isBusy, run] = useAttempt();
  const { problem, ignored = [], untrusted = [] } = shared ?? {};
  const replaced = SHARED_KEYS.filter(
    (key) => shared?.values && key in shared.values && !isSameValue(shared.values[key], project.settings[key]),
  );
  async function write(): Promise<unknown> {
    const message = `The file has other values for: ${someOf(replaced.map((key) => fieldOf(key)?.label ?? key))}. It is written afresh, with yours.`;
    if (
      replaced.length > 0 &&
      (await ask({ kind: 'confirm', title: 'Replace the shared set-up?', message, action: 'Replace' })) === null
    )
      return false;
    return call('project.share', { project: project.id });
  }
  const share = (): unknown => run(write, `Wrote ${SHARED_FILE}. Commit it to share it.`);
  const trust = (): unknown =>
    run(() =>
      call('project.trust', { project: project.id, fingerprints: untrusted.map(({ fingerprint }) => fingerprint) }),
    );
  return (
    <div className="flex flex-col gap-2 border-t pt-4">
      <div className="flex items-center gap-6">
        <p className="text-muted flex-1 text-xs">
          Set-up, checks, the preview command, copied files and limits can be kept in {SHARED_FILE}, where clones take
          them up. Your own settings win.
        </p>
        <Button disabled={isBusy} onClick={share}>
          Share the set-up
        </Button>
      </div>
      {problem && <Notice tone="danger">{problem}</Notice>}
      {ignored.length > 0 && <Notice tone="warning">{aboutIgnored(ignored)}</Notice>}
      {untrusted.length > 0 && (
        <Notice tone="warning">
          <p>These apply only once you trust them.</p>
          <SharedCommands commands={untrusted} />
          <Button className="self-start" disabled={isBusy} onClick={trust}>
            Trust them
          </Button>
        </Notice>
      )}
    </div>
  );
}
