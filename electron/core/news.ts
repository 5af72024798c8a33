import { needOf, type Card } from '@shared/card';
import { plainText } from '@shared/escapes';
import type { ProblemKind, StopReason } from '@shared/stops';
import { badgeOf, isActive, stopLabel } from '@shared/task-view';
import { clip, oneLine } from '@shared/text';

/** A person has brought these about, and knows. */
const UNTOLD: StopReason[] = ['paused', 'steps-done', 'loop-off'];

const PROBLEMS: Partial<Record<ProblemKind, string>> = {
  conflict: 'Conflicts with its base',
  'fails-combined': 'Fails when combined with its base',
  'ci-failed': 'CI fails',
  'following-ended': 'Its pull request needs you',
  'moved-by-agent': 'Its agent has moved it to Backlog',
};

function needInWords({ stop, problem, verification, doubts }: Card): string {
  if (stop) return stopLabel(stop);
  if (problem) return PROBLEMS[problem.kind] ?? 'Could not be delivered';
  return verification ? `Ready for review (${badgeOf(verification, doubts)})` : 'Its plan needs approval';
}

/**
 * What to tell somebody who is away, if the card has come to need them. It leaves this machine, so it has the title
 * and the app's own words only: a stop's message or an agent's question may quote code.
 */
export function newsForAbsent(before: Card | undefined, card: Card): string | null {
  const { stop, problem } = card;
  if (!needOf(card) || (stop && (stop.isHeldUp || UNTOLD.includes(stop.reason)))) return null;
  const isNew = before !== undefined && (isActive(before) || (problem && !before.problem));
  return isNew ? `“${clip(oneLine(plainText(card.title)), 200)}” needs you: ${needInWords(card)}.` : null;
}
