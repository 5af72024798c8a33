import { Play, ShieldCheck } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { allowsPush, openRules, rulesOf } from '@shared/denials';
import type { Denial } from '@shared/model/phase';
import { count } from '@shared/text';
import { call } from '../state/api';
import { useAttempt } from '../state/attempt';
import { Button } from '../ui/Button';

/** What an agent was denied, and the rules that would allow it, to pick from. */
export function Denials({ id, denials }: { id: string; denials: Denial[] }): ReactNode {
  const [choices, setChoices] = useState<Record<string, boolean>>({});
  const [isBusy, run] = useAttempt();
  const isPicked = (rule: string): boolean => choices[rule] ?? !allowsPush(rule);
  const entries = openRules(denials).filter(isPicked);
  const resume = (): Promise<unknown> => call('task.resume', { id });
  const allow = (): Promise<unknown> => call('task.allow', { id, entries }).then(resume);
  return (
    <>
      <ul aria-label="Denied" tabIndex={0} className="flex max-h-[18vh] flex-col gap-1.5 overflow-y-auto text-xs">
        {denials.map((denial) => (
          <li key={denial.action} className="grid grid-cols-2 gap-4">
            <code className="line-clamp-2 font-mono wrap-anywhere" title={denial.action}>
              {denial.action}
            </code>
            <div className="flex flex-col gap-0.5">
              {rulesOf(denial).map((rule) => (
                <label key={rule} className="flex items-start gap-2 font-mono wrap-anywhere">
                  <input
                    type="checkbox"
                    className="mt-px shrink-0"
                    checked={isPicked(rule)}
                    onChange={({ target }) => setChoices({ ...choices, [rule]: target.checked })}
                  />
                  {rule}
                </label>
              ))}
              {denial.remark && <span className="text-muted">{denial.remark}</span>}
            </div>
          </li>
        ))}
      </ul>
      <div className="flex gap-2">
        {entries.length > 0 && (
          <Button small look="primary" icon={ShieldCheck} disabled={isBusy} onClick={() => void run(allow)}>
            Allow {count(entries.length, 'rule')} and resume
          </Button>
        )}
        <Button small icon={Play} disabled={isBusy} onClick={() => void run(resume)}>
          Resume
        </Button>
      </div>
    </>
  );
}
