import { Archive, ArrowDownToLine, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Notice } from '@shared/model/notice';
import { isStanding, isWorrying } from '@shared/notices';
import { call } from '../state/api';
import { useAttempt } from '../state/attempt';
import { useView } from '../state/view';
import { Button, IconButton } from '../ui/Button';
import { Notice as Box } from '../ui/States';
import { RefusedHosts } from './RefusedHosts';

function OneNotice({ id, notice: { kind, message, saved, hosts } }: { id: string; notice: Notice }): ReactNode {
  const [isBusy, run] = useAttempt();
  const isOnSavedTab = useView(({ tab }) => tab === 'saved');
  const updateBase = (): void => void run(() => call('changes.updateBase', { id }), 'The base is up to date');
  return (
    <Box tone={isWorrying(kind) ? 'warning' : 'info'}>
      <div className="-my-1 -mr-2 flex items-center gap-2">
        <p className="flex-1 py-1 text-xs">
          {hosts ? 'The sandbox refused these hosts. Allow those that the work needs.' : message}
        </p>
        {saved && !isOnSavedTab && (
          <Button small icon={Archive} onClick={() => useView.setState({ tab: 'saved' })}>
            Show saved
          </Button>
        )}
        {kind === 'base-behind' && (
          <Button small icon={ArrowDownToLine} disabled={isBusy} onClick={updateBase}>
            Update the base
          </Button>
        )}
        {!isStanding(kind) && (
          <IconButton label="Dismiss" icon={X} onClick={() => void run(() => call('task.dismiss', { id, kind }))} />
        )}
      </div>
      {hosts && <RefusedHosts id={id} hosts={hosts} />}
    </Box>
  );
}

/** What the app found or did that a person should know of. */
export const Notices = ({ id, notices }: { id: string; notices: Notice[] }): ReactNode => (
  <ul aria-label="Notices" className="flex max-h-48 flex-col gap-2 overflow-y-auto">
    {notices.map((notice) => (
      <li key={notice.kind}>
        <OneNotice id={id} notice={notice} />
      </li>
    ))}
  </ul>
);
