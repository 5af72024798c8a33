import { ScrollText } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { formatElapsed } from '@shared/duration';
import type { Run } from '@shared/model/run';
import { isAgentStep, isCheckRun, isTakeOver } from '@shared/steps';
import { capitalised, clip, costOf, count } from '@shared/text';
import { hasWorktree, takeOver } from '../card/worktree-actions';
import { call } from '../state/api';
import { attempt } from '../state/attempt';
import { shownMachine, useBoard } from '../state/board';
import { useRequest } from '../state/use-request';
import { useView, type TabProps } from '../state/view';
import { Button, Segments } from '../ui/Button';
import { Select } from '../ui/Form';
import { Await, Empty } from '../ui/States';
import { Matches, SearchBox, useLogSearch } from './LogSearch';
import type { View } from './feed';
import { LogView } from './LogView';

function nameOf(run: Run): string {
  const { step, iteration, itemId, command, outcome, summary } = run;
  if (isTakeOver(step)) return 'Your take-over';
  // A command's summary says what it ran on, when that is not the task's own work.
  const kind = isCheckRun(run) ? summary || 'Check' : ['Set-up', summary?.toLowerCase()].filter(Boolean).join(' ');
  const what = isAgentStep(step) ? `${capitalised(step)} ${iteration}` : `${kind}: ${clip(command ?? '', 40)}`;
  return [what, itemId && `item ${itemId}`, outcome !== 'succeeded' && outcome].filter(Boolean).join(' · ');
}

function describe(run: Run): string {
  const { agent, startedAt, endedAt, outcome, exitCode, tokens, costUsd } = run;
  if (endedAt === null) return agent ? 'Running' : 'Running. If it asks a question, type the answer above.';
  const facts = [
    new Date(startedAt).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' }),
    formatElapsed(endedAt - startedAt),
    outcome !== 'stopped' && exitCode && `exit code ${exitCode}`,
    tokens > 0 && count(tokens, 'token'),
    agent && (costUsd === null ? 'cost not reported' : costOf(run)),
  ];
  return facts.filter(Boolean).join(' · ');
}

export function LogTab({ card, task, runs }: TabProps): ReactNode {
  // With no run chosen, the newest is shown, also as new ones start.
  const [chosenId, choose] = useState<string | null>(null);
  const [view, setView] = useState<View>('activity');
  const search = useLogSearch(task.id, (found) => {
    choose(found.runId);
    setView(found.view);
  });

  const failingCheck = useView((state) => state.failingCheck);
  const failed = runs.findLast((each) => isCheckRun(each) && each.command === failingCheck && !each.summary)?.id;
  useEffect(() => {
    if (!failed) return;
    choose(failed);
    useView.setState({ failingCheck: null });
  }, [failed]);

  const run = runs.find(({ id }) => id === chosenId) ?? runs.at(-1);
  if (!run) {
    return (
      <Empty icon={ScrollText} title="Nothing has run yet">
        What agents, set-up and checks print appears here as it happens.
      </Empty>
    );
  }
  const tools = (
    <>
      <Select
        aria-label="Run"
        className="max-w-64 min-w-0 flex-1 text-xs"
        value={run.id}
        options={runs.map((each) => [each.id, nameOf(each)] as const).reverse()}
        onChange={(id) => choose(id === runs.at(-1)?.id ? null : id)}
      />
      <Segments label="Log view" value={view} options={{ activity: 'Activity', raw: 'Raw' }} onChange={setView} />
      <SearchBox search={search} />
    </>
  );
  const { shown } = search;
  const match = shown?.runId === run.id && shown.view === view ? shown : undefined;
  const below = <Matches search={search} names={new Map(runs.map((each) => [each.id, nameOf(each)]))} />;
  return (
    <LogView
      runId={run.id}
      view={view}
      tools={tools}
      status={describe(run)}
      action={hasWorktree(card) && !isTakeOver(card.step) ? takeOver(card) : undefined}
      below={below}
      match={match}
    />
  );
}

/** A host that has been restarted meanwhile has lost the shell, so it is asked for again. */
export function ShellTab(props: TabProps): ReactNode {
  const connection = useBoard((state) => (shownMachine(state) ? state.reconnections : 0));
  const [first] = useState(connection);
  return <Shell key={connection} isReopened={connection !== first} {...props} />;
}

function Shell({ task, isReopened }: TabProps & { isReopened: boolean }): ReactNode {
  const shell = useRequest('shell.open', { id: task.id });
  const close = (): Promise<boolean> =>
    attempt(() => call('shell.close', { id: task.id }).then(() => useView.setState({ tab: 'log' })));
  const tools = (
    <Button small onClick={() => void close()}>
      End this shell
    </Button>
  );
  const status = task.jobs.length > 0 ? 'An agent is working in this folder too.' : task.workspace?.worktree;
  return (
    <Await request={shell}>
      {({ runId }) => (
        <LogView isShell isReopened={isReopened} runId={runId} view="bytes" tools={tools} status={status} />
      )}
    </Await>
  );
}
