import { Check, FileDiff, History, Undo2, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { formatElapsed } from '@shared/duration';
import type { Run } from '@shared/model/run';
import { isCheckRun, isIteration } from '@shared/steps';
import { taskBudget } from '@shared/task-view';
import { costOf, count } from '@shared/text';
import { call } from '../state/api';
import { asking, attempt, confirming } from '../state/attempt';
import type { TabProps } from '../state/view';
import { Button } from '../ui/Button';
import { lazily } from '../ui/lazily';
import { Empty, Tag } from '../ui/States';
import { byId, VirtualList } from '../ui/VirtualList';
import { ProgressChart } from './ProgressChart';

const RunChanges = lazily(async () => (await import('../changes/ChangesTab')).RunChanges);

const OUTCOMES = {
  running: 'running',
  succeeded: '',
  failed: 'failed',
  limited: 'held up, not counted',
  stopped: 'stopped',
};

function rewind(id: string, iteration: number): Promise<void> {
  const message =
    'The branch, the files and the plan go back to how that iteration left them. Anything running is stopped. You can undo this.';
  const askThenRewind = asking(
    { kind: 'confirm', title: `Rewind to iteration ${iteration}?`, message, action: 'Rewind' },
    () => call('task.rewind', { id, iteration }),
  );
  return askThenRewind();
}

const undo = (id: string): Promise<boolean> =>
  attempt(() =>
    confirming(
      (confirmed) => call('task.rewind', { id, iteration: 'undo', confirmed }),
      (message) => ({ title: 'Take work off the branch?', message, action: 'Take it off' }),
    ),
  );

function Iteration({
  run,
  checks,
  standing,
  canRewind,
  onDiff,
}: {
  run: Run;
  checks: Run[];
  /** Whether the branch is at its work, or a rewind has taken that off. */
  standing: 'current' | 'rewound' | null;
  canRewind: boolean;
  onDiff(): void;
}): ReactNode {
  const { iteration, itemId, startedAt, endedAt, tokens, costUsd, summary, checkpoint, taskId } = run;
  const facts = [
    itemId && `item ${itemId}`,
    OUTCOMES[run.outcome],
    endedAt && formatElapsed(endedAt - startedAt),
    tokens > 0 && count(tokens, 'token'),
    endedAt && (costUsd === null ? 'cost not reported' : costOf(run)),
  ];
  return (
    <div
      aria-current={standing === 'current' ? 'step' : undefined}
      className="aria-[current]:bg-accent/6 flex flex-col gap-1 border-t px-4 py-2.5"
    >
      <div className="flex items-center gap-2">
        <h3 className="shrink-0 font-medium">Iteration {iteration}</h3>
        {standing === 'current' && <Tag className="text-accent">Current</Tag>}
        {standing === 'rewound' && <Tag title="Its work is no longer on the branch">Rewound</Tag>}
        <p className="text-muted flex-1 truncate text-xs tabular-nums">{facts.filter(Boolean).join(' · ')}</p>
        {checkpoint && (
          <Button small look="quiet" icon={FileDiff} aria-label={`Diff of iteration ${iteration}`} onClick={onDiff}>
            Diff
          </Button>
        )}
        {checkpoint && canRewind && iteration !== null && (
          <Button
            small
            look="quiet"
            icon={History}
            aria-label={`Rewind to iteration ${iteration}`}
            onClick={() => void rewind(taskId, iteration)}
          >
            Rewind
          </Button>
        )}
      </div>
      {summary && <p className="text-muted line-clamp-4 whitespace-pre-wrap wrap-anywhere">{summary}</p>}
      <div className="flex flex-wrap gap-1 empty:hidden">
        {checks.map(({ id, command, outcome }) => (
          <Tag key={id} className={outcome === 'succeeded' ? 'text-green' : 'text-red'}>
            {outcome === 'succeeded' ? <Check aria-label="Passed" /> : <X aria-label="Failed" />}
            <span className="truncate font-mono">{command}</span>
          </Tag>
        ))}
      </div>
    </div>
  );
}

export function IterationsTab({ card, task, runs }: TabProps): ReactNode {
  const [diffOf, setDiffOf] = useState<Run | null>(null);
  const iterations = runs.filter(({ step }) => isIteration(step));
  const checks = Map.groupBy(
    runs.filter((run) => isCheckRun(run) && !run.summary && (run.outcome === 'succeeded' || run.outcome === 'failed')),
    ({ iteration }) => iteration,
  );
  if (diffOf) return <RunChanges run={diffOf} onBack={() => setDiffOf(null)} />;
  if (iterations.length === 0) {
    return (
      <Empty icon={History} title="No iterations yet">
        Each is a fresh agent, and ends in a checkpoint that you can go back to.
      </Empty>
    );
  }

  const { tokens, costUsd } = task.usage;
  const current = iterations.findLast(({ iteration }) => iteration === task.currentIteration);
  function standingOf(run: Run): 'current' | 'rewound' | null {
    if (run === current) return 'current';
    return task.rewoundIterations.includes(run.iteration ?? 0) ? 'rewound' : null;
  }
  const figures = {
    'Now at': `Iteration ${task.currentIteration}`,
    'Against the limit': `${task.limits.iterations.used} of ${task.limits.iterations.cap}`,
    Tokens: tokens > 0 ? tokens.toLocaleString('en') : 'not reported',
    Cost: costOf(task.usage, taskBudget(task)),
  };
  return (
    <>
      <div className="flex flex-col gap-3 p-4">
        <div className="flex items-center justify-between">
          <dl className="flex flex-wrap gap-x-6 gap-y-2">
            {Object.entries(figures).map(([name, value]) => (
              <div key={name}>
                <dt className="label">{name}</dt>
                <dd className="font-medium tabular-nums">{value}</dd>
              </div>
            ))}
          </dl>
          {task.undoes && (
            <Button icon={Undo2} onClick={() => void undo(task.id)}>
              {task.undoes === 'rewind' ? 'Undo rewind' : 'Take back the undo'}
            </Button>
          )}
        </div>
        {task.limits.iterations.used !== task.iteration && (
          <p className="text-muted text-xs">
            {count(task.iteration, 'iteration')} in all. The limit counts from the latest approval or request for
            changes.
          </p>
        )}
        {costUsd === null && (
          <p className="text-muted text-xs">
            This agent reports no cost, so no dollar cap holds it.
            {tokens > 0 && ' Give its model a price in Settings, under Limits.'}
          </p>
        )}
        {task.usage.isEstimate && (
          <p className="text-muted text-xs">The cost is an estimate, from the prices in your settings.</p>
        )}
        <ProgressChart runs={runs} doneNow={card.items?.[0] ?? 0} />
      </div>
      <VirtualList label="Iterations" items={iterations.toReversed()} keyOf={byId} rowHeight={70} className="min-h-40">
        {(run) => (
          <Iteration
            run={run}
            checks={(run.outcome !== 'limited' && checks.get(run.iteration)) || []}
            standing={standingOf(run)}
            canRewind={!task.isMerged}
            onDiff={() => setDiffOf(run)}
          />
        )}
      </VirtualList>
    </>
  );
}
