import { Globe } from 'lucide-react';
import type { ReactNode } from 'react';
import { call } from '../state/api';
import { useAttempt } from '../state/attempt';
import { Button } from '../ui/Button';

/** The hosts that the sandbox has refused, each with its own Allow. */
export function RefusedHosts({ id, hosts }: { id: string; hosts: string[] }): ReactNode {
  const [isBusy, run] = useAttempt();
  const allow = (host: string): void =>
    void run(() => call('task.allow', { id, entries: [host] }), `This project may now reach ${host}`);
  return (
    <ul aria-label="Refused hosts" className="flex flex-col gap-1 text-xs">
      {hosts.map((host) => (
        <li key={host} className="flex items-center gap-2">
          <Globe aria-hidden className="text-muted" />
          <span className="flex-1 font-mono wrap-anywhere">{host}</span>
          {/* The next row moves under the pointer, where the second click of a double click would allow it too. */}
          <Button
            small
            aria-label={`Allow ${host}`}
            disabled={isBusy}
            onClick={({ detail }) => detail < 2 && allow(host)}
          >
            Allow
          </Button>
        </li>
      ))}
    </ul>
  );
}
