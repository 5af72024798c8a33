import { runBatch, type Asked } from '@shared/batch';
import type { Card } from '@shared/model/card';
import { isActive } from '@shared/task-view';
import { count } from '@shared/text';
import { COLUMN_LABELS } from '@shared/words';
import { call } from '../state/api';
import { attempt } from '../state/attempt';
import { placeOf } from '../state/board';
import { unpick } from '../state/selection';
import { saveSpecsFirst } from '../state/spec-draft';
import { ask } from '../state/view';
import { doneOf, listOf, runShowingWork, tellOutcomes, WORDS, type Action } from './batch-report';
import { offeringUndo, rememberDelete } from './restore';

async function agree(action: Action, asked: Asked[]): Promise<boolean> {
  const trusted = new Set<string>();
  for (const { task, question } of asked) {
    if (question.kind !== 'trust' || question.fingerprints.every((each) => trusted.has(each))) continue;
    const answer = await ask({ ...question, projectId: task.projectId });
    if (answer === null) return false;
    if (answer === 'trust')
      await call('project.trust', { project: task.projectId, fingerprints: question.fingerprints });
    for (const fingerprint of question.fingerprints) trusted.add(fingerprint);
  }
  const others = asked.filter(({ question }) => question.kind !== 'trust');
  if (others.length === 0) return true;
  const { verb } = WORDS[action.kind];
  const where = action.kind === 'move' ? ` to ${COLUMN_LABELS[action.column]}` : '';
  const title = `${verb} ${count(others.length, 'card')}${where} all the same?`;
  const message = listOf(others.map(({ task, message: why }) => ({ title: task.title, message: why })));
  return (await ask({ kind: 'confirm', title, message, action: verb, danger: true })) !== null;
}

/** Does the same to several cards, and says how it went. Those that were refused stay picked. */
export function actOn(cards: Pick<Card, 'id'>[], action: Action): Promise<boolean> {
  return attempt(async () => {
    const ids = cards.map(({ id }) => id);
    if (['start', 'resume', 'approve', 'move'].includes(action.kind) && !(await saveSpecsFirst(ids))) return false;
    const running = runBatch(runShowingWork, { ids, action }, (asked) => agree(action, asked));
    if (action.kind === 'delete') rememberDelete(running.then(doneOf));
    const outcomes = await running;
    const done = doneOf(outcomes);
    unpick(done);
    tellOutcomes(action, outcomes, action.kind === 'delete' ? offeringUndo(done) : {});
    return done.length > 0;
  });
}

export const canDeliver = (card: Card): boolean => card.ralphStatus === 'completed' && !card.merged && !isActive(card);

const confirmed = async (title: string, message: string, action: string): Promise<boolean> =>
  (await ask({ kind: 'confirm', title, message, action })) !== null;

export async function approveAll(cards: Card[]): Promise<unknown> {
  const message = `Each is built as it stands, and its Verify commands are run on ${placeOf()}.`;
  return (
    (await confirmed(`Approve ${count(cards.length, 'plan')}?`, message, 'Approve')) &&
    actOn(cards, { kind: 'approve' })
  );
}

export async function mergeAll(cards: Card[]): Promise<unknown> {
  const message =
    'They land one by one, each after those that it waits for. You are asked about any that is unverified or doubted.';
  return (
    (await confirmed(`Merge ${count(cards.length, 'card')}?`, message, 'Merge')) && actOn(cards, { kind: 'merge' })
  );
}

export async function pushAll(cards: Card[]): Promise<unknown> {
  const message = 'Their branches are pushed. A card that builds on another gets a pull request on top of that one.';
  const title = `Open ${count(cards.length, 'pull request')}?`;
  return (await confirmed(title, message, 'Push and open')) && actOn(cards, { kind: 'pull-request' });
}
