import { useState, type ReactNode } from 'react';
import type { Freeable } from '@shared/model/views';
import { bytes, count } from '@shared/text';
import { callOn } from '../state/api';
import { useAttempt } from '../state/attempt';
import { useMachineName } from '../state/machine';
import { useRequest } from '../state/use-request';
import { Button } from '../ui/Button';
import { Await, Notice } from '../ui/States';
import { Spares } from './Spares';

const Losses = ({ cards }: { cards: Freeable[] }): ReactNode => (
  <ul aria-label="What goes" tabIndex={0} className="flex max-h-48 flex-col gap-1.5 overflow-y-auto">
    {cards.map(({ id, title, refs, losses }) => (
      <li key={id}>
        <span className="font-medium">{title}</span> <span className="text-muted text-xs">{count(refs, 'ref')}</span>
        {losses.map((loss) => (
          <p key={loss} className="text-xs">
            {loss}
          </p>
        ))}
      </li>
    ))}
  </ul>
);

/** Nothing goes before its list has been shown. */
function FreeSaved({ onFreed }: { onFreed(): void }): ReactNode {
  const [cards, setCards] = useState<Freeable[] | null>(null);
  const [isBusy, run] = useAttempt();
  const call = callOn(useMachineName());
  const list = (): void => void run(() => call('app.freeable', {}).then(setCards));
  async function free(ids: string[]): Promise<void> {
    await call('app.freeSaved', { ids });
    setCards(null);
    onFreed();
  }

  if (!cards?.length) {
    return (
      <div className="flex items-center gap-3">
        <Button disabled={isBusy} onClick={list}>
          Free saved work…
        </Button>
        {cards && (
          <p role="status" className="text-muted">
            No finished task has any.
          </p>
        )}
      </div>
    );
  }
  return (
    <Notice tone="warning">
      <p>The checkpoints and saved files of {count(cards.length, 'task')} go for good. Their branches stay.</p>
      <Losses cards={cards} />
      <div className="flex gap-2">
        <Button autoFocus onClick={() => setCards(null)}>
          Keep them
        </Button>
        <Button
          look="danger"
          disabled={isBusy}
          onClick={() => void run(() => free(cards.map(({ id }) => id)), 'Saved work freed')}
        >
          Free for good
        </Button>
      </div>
    </Notice>
  );
}

export function Storage(): ReactNode {
  const call = callOn(useMachineName());
  const storage = useRequest('app.storage', {}, { follows: { spares: true } });
  // Freeing a worktree saves what it held, so a list of saved work that is on screen is then out of date.
  const [timesFreed, setTimesFreed] = useState(0);
  async function free(): Promise<void> {
    await call('app.freeStorage', {});
    setTimesFreed(timesFreed + 1);
    storage.reload();
  }
  const [isBusy, run] = useAttempt();
  return (
    <Await request={storage}>
      {({ worktreeBytes, logBytes, freeableBytes, savedBytes, savedRefs, spares }) => (
        <>
          <dl className="flex gap-10">
            {Object.entries({
              Worktrees: worktreeBytes,
              Logs: logBytes,
              [`Saved work, ${count(savedRefs, 'ref')}`]: savedBytes,
            }).map(([name, size]) => (
              <div key={name}>
                <dt className="label">{name}</dt>
                <dd className="text-lg font-semibold">{bytes(size)}</dd>
              </div>
            ))}
          </dl>
          <p className="text-muted">
            Freeing space removes the logs and worktrees of tasks that are done or in the trash. Their branches,
            checkpoints and uncommitted files stay in git.
          </p>
          <Button
            className="self-start"
            disabled={isBusy || freeableBytes === 0}
            onClick={() => void run(free, 'Space freed')}
          >
            {freeableBytes === 0 ? 'Nothing to free' : `Free ${bytes(freeableBytes)}`}
          </Button>
          <p className="text-muted border-t pt-4">
            Checkpoints and saved files are kept in your repositories. Those of the same tasks can be freed too, and git
            gives the space back when it next tidies up.
          </p>
          <FreeSaved key={timesFreed} onFreed={storage.reload} />
          {spares.length > 0 && <Spares spares={spares} />}
        </>
      )}
    </Await>
  );
}
