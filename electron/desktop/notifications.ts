import { Notification } from 'electron';
import type { Card } from '@shared/card';
import { plainText } from '@shared/escapes';
import { appStep, isUpkeep } from '@shared/steps';
import { isActive, stopLabel, UNVERIFIED } from '@shared/task-view';
import { clip, count, oneLine, withEntities } from '@shared/text';

/** A notification that is collected as garbage can no longer be clicked. */
const showing = new Map<string, Notification>();

function newsOf(before: Card | undefined, card: Card): [title: string, detail?: string] | null {
  if (card.hold?.kind === 'usage-limit' && before?.hold?.kind !== 'usage-limit') {
    return [
      'Waiting out a usage limit',
      `It resumes at ${new Date(card.hold.until ?? 0).toLocaleTimeString([], { timeStyle: 'short' })}.`,
    ];
  }
  if (!before || !isActive(before) || isActive(card)) return null;
  // A base that cannot be updated yet is tried again every minute.
  if (isUpkeep(before.step) && !card.merged) return null;
  if (card.problem) return ['Needs you', card.problem.message];
  if (card.stop)
    return card.stop.isHeldUp || ['paused', 'steps-done', 'interrupted'].includes(card.stop.reason)
      ? null
      : [`Stopped: ${stopLabel(card.stop)}`, card.stop.brief ?? card.stop.message];
  if (card.ralphStatus === 'awaitingapproval') return ['Plan ready for review'];
  if (card.merged) return ['Task merged'];
  const { verification } = card;
  if (!verification || appStep(before.step)?.isSilent) return null;
  if (verification !== 'verified') return ['Task complete', `Unverified: ${UNVERIFIED[verification]}.`];
  return ['Task complete', `The checks passed${card.doubts ? `, but with ${count(card.doubts, 'doubt')}` : ''}.`];
}

/** Linux notification daemons read a body as markup. */
const inert = (text: string): string => (process.platform === 'linux' ? withEntities(text) : text);

/** Tells the desktop if the change from `before` to `card` is news. */
export function notify(before: Card | undefined, card: Card, onClick: () => void): void {
  const [title, detail] = newsOf(before, card) ?? [];
  if (!title || !Notification.isSupported()) return;
  const body = [card.title, detail ?? []]
    .flat()
    .map((text) => inert(clip(oneLine(plainText(text)), 160)))
    .join('\n');
  const notification = new Notification({ title, body }).on('click', onClick);
  showing.get(card.id)?.close();
  showing.set(card.id, notification);
  notification.show();
}
