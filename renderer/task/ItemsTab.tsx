import { ChevronRight, RotateCcw } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { isComplete, isDocument } from '@shared/item';
import type { Item } from '@shared/model/item';
import type { TaskView } from '@shared/task-view';
import { costOf } from '@shared/text';
import { call } from '../state/api';
import { attempt } from '../state/attempt';
import { useTaskRequest } from '../state/use-request';
import { ask, type TabProps } from '../state/view';
import { Button, Segments } from '../ui/Button';
import { Choice } from '../ui/Form';
import { Markdown } from '../ui/Markdown';
import { Await, Tag } from '../ui/States';
import { ItemGraph } from './ItemGraph';
import { ITEM_STATES, ItemIcon } from './ItemIcon';
import { PipelineSteps } from './PipelineSteps';
import { Folded } from './PlanTab';

function Deliverable({ id, item }: { id: string; item: Item }): ReactNode {
  const document = useTaskRequest('item.document', { id, itemId: item.id });
  return (
    <Await request={document}>
      {(text) => (
        <Folded title="The document" open>
          {text}
        </Folded>
      )}
    </Await>
  );
}

function ItemDetails({ task: { id, workflow, isMerged }, item }: { task: TaskView; item: Item }): ReactNode {
  const itemId = item.id;
  const hasRun = ['complete', 'blocked', 'needs_human_review'].includes(item.status);
  async function redo(): Promise<void> {
    const feedback = await ask({
      kind: 'text',
      title: `Redo ${itemId}`,
      message: 'What should be different? Items that depend on it are adapted afterwards.',
      action: 'Redo',
    });
    if (feedback !== null) await attempt(() => call('item.redo', { id, itemId, feedback }));
  }
  return (
    <div className="flex flex-col gap-3 pt-1 pr-3 pb-3 pl-9">
      {item.body && item.body !== item.title && <Markdown>{item.body}</Markdown>}
      {item.dependsOn.length > 0 && <p className="text-muted text-xs">After {item.dependsOn.join(', ')}</p>}
      {isDocument(item) && item.approach !== null && <Deliverable id={id} item={item} />}
      {!isDocument(item) && item.approach && (
        <Folded title={item.estimate ? 'Research findings' : "The architect's approach"}>{item.approach}</Folded>
      )}
      {item.summary && <Folded title="What was done">{item.summary}</Folded>}
      {item.feedback && (
        <Folded title="Findings" open={item.status === 'blocked'}>
          {item.feedback}
        </Folded>
      )}
      <div className="flex items-center gap-2 empty:hidden">
        {item.status === 'needs_human_review' && (
          <Button look="primary" onClick={() => void attempt(() => call('item.accept', { id, itemId }), 'Accepted')}>
            Accept
          </Button>
        )}
        {hasRun && !isMerged && (
          <Button icon={RotateCcw} onClick={() => void redo()}>
            Redo…
          </Button>
        )}
        {item.status === 'pending' && workflow !== 'pipeline' && item.kind !== 'verify' && (
          <Choice
            label="Independent"
            checked={item.parallel}
            onChange={(parallel) => void attempt(() => call('item.setParallel', { id, itemId, parallel }))}
          >
            May run beside other independent items, in a worktree of its own.
          </Choice>
        )}
      </div>
    </div>
  );
}

function ItemRow({
  task,
  item,
  isOpen,
  onToggle,
}: {
  task: TaskView;
  item: Item;
  isOpen: boolean;
  onToggle(): void;
}): ReactNode {
  const step = task.jobs.find(({ itemId }) => itemId === item.id)?.step;
  const tags = [
    item.parallel && 'Parallel',
    item.kind !== 'code' && item.kind,
    item.estimate,
    item.costUsd > 0 && costOf({ costUsd: item.costUsd, isEstimate: task.usage.isEstimate }),
  ];
  return (
    <li>
      <button
        type="button"
        aria-expanded={isOpen}
        className="hover:bg-hover flex w-full items-center gap-2 rounded-md px-3 py-1.5 text-left"
        onClick={onToggle}
      >
        <ItemIcon status={item.status} />
        <span className="text-muted max-w-24 shrink-0 truncate font-mono text-xs">{item.id}</span>
        <span className="flex-1 truncate">{item.title}</span>
        {tags.map((tag) => tag && <Tag key={tag}>{tag}</Tag>)}
        {(step || (item.status !== 'pending' && !isComplete(item))) && (
          <span className="text-muted shrink-0 text-xs">{step ?? ITEM_STATES[item.status].label}</span>
        )}
        <ChevronRight aria-hidden className={`text-muted ${isOpen ? 'rotate-90' : ''}`} />
      </button>
      {isOpen && <ItemDetails task={task} item={item} />}
    </li>
  );
}

export function ItemsTab({ task }: TabProps): ReactNode {
  const { position, ownItems: items } = task;
  const [view, setView] = useState<'list' | 'graph'>('list');
  // Until the user opens or closes one, the item that needs them is the one that is open.
  const [chosenId, setOpenId] = useState<string | null>(null);
  const having = (wanted: Item['status']): Item | undefined => items.find(({ status }) => status === wanted);
  const openId = chosenId ?? (having('needs_human_review') ?? having('blocked'))?.id;

  const tree = (parentId: string | null): ReactNode => (
    <ul className={parentId === null ? '' : 'ml-5 border-l pl-1'}>
      {task.splitItems
        .filter(({ partOf }) => partOf === parentId)
        .map((part) => (
          <li key={part.id}>
            <p className="flex items-center gap-2 px-3 py-1.5 font-medium">
              <span className="truncate">{part.title}</span> <Tag>{part.estimate}, split</Tag>
            </p>
            {tree(part.id)}
          </li>
        ))}
      {items
        .filter(({ partOf }) => partOf === parentId)
        .map((item) => (
          <ItemRow
            key={item.id}
            task={task}
            item={item}
            isOpen={item.id === openId}
            onToggle={() => setOpenId(item.id === openId ? '' : item.id)}
          />
        ))}
    </ul>
  );

  return (
    <div className="flex flex-col gap-3 p-4">
      {position && <PipelineSteps position={position} />}
      {items.length > 0 && (
        <>
          <div className="flex items-center justify-between gap-4">
            <p className="label truncate">
              {items.filter(isComplete).length} of {items.length} done{task.sourcePath && ` · ${task.sourcePath}`}
            </p>
            <Segments label="Items view" value={view} options={{ list: 'List', graph: 'Graph' }} onChange={setView} />
          </div>
          {view === 'list' ? <div className="-mx-3">{tree(null)}</div> : <ItemGraph items={items} />}
        </>
      )}
      {position && task.findings && <Folded title="Research findings">{task.findings}</Folded>}
      {position && task.critique && (
        <Folded title={`Review of plan version ${task.critique.planVersion}`}>{task.critique.text}</Folded>
      )}
    </div>
  );
}
