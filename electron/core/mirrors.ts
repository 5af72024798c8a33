import { isComplete, type Item } from '@shared/item';
import { isActive, newTask, type Task } from '@shared/task';

/** The cards that show the parts of a split card. They hold no state of their own. */
export function mirrorsOf(root: Task, cardId: (itemId: string) => string): Task[] {
  const parts = [...root.splitItems, ...root.items].filter(({ estimate }) => estimate);
  const leavesUnder = (part: Item): Item[] =>
    root.items.includes(part) ? [part] : parts.filter(({ partOf }) => partOf === part.id).flatMap(leavesUnder);

  return parts.map((part, index) => {
    const leaves = leavesUnder(part);
    const isBuilt = leaves.every(isComplete) && root.column === 'building';
    const job = root.jobs.find(({ itemId }) => leaves.some(({ id }) => id === itemId));
    const waits = isActive(root) && !isBuilt ? 'queued' : 'idle';
    return newTask({
      id: cardId(part.id),
      projectId: root.projectId,
      title: part.title,
      spec: part.body,
      workflow: root.workflow,
      createdAt: root.createdAt,
      order: root.order + (index + 1) / 1000,
      deletedAt: root.deletedAt,
      estimate: part.estimate,
      priority: root.priority,
      after: part.dependsOn.filter((id) => parts.some((other) => other.id === id)).map(cardId),
      parentId: part.partOf === null ? root.id : cardId(part.partOf),
      mirror: { rootId: root.id, itemId: part.id },
      column: isBuilt ? 'review' : root.column,
      ralphStatus: isBuilt ? 'completed' : root.ralphStatus,
      activity: job ? root.activity : waits,
      findings: part.approach,
      verified: root.verified,
      landing: root.landing,
      usage: { tokens: 0, costUsd: part.costUsd || null },
    });
  });
}
