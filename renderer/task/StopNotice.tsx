import { ScrollText, SlidersHorizontal } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Card } from '@shared/model/card';
import type { StopView } from '@shared/model/task-view';
import { REMEDIES } from '@shared/remedies';
import { fieldOf } from '@shared/setting-fields';
import { STOPS } from '@shared/stops';
import { isOutdated, UNVERIFIED } from '@shared/task-view';
import { flowActions, nextStepFor } from '../card/actions';
import { call } from '../state/api';
import { select, showSetting, useView } from '../state/view';
import { Button } from '../ui/Button';
import type { Action } from '../ui/Menu';
import { Notice } from '../ui/States';
import { WithCode } from '../ui/WithCode';
import { Denials } from './Denials';

/** The ways to the log and the setting that bear on a stop. */
function remediesFor(card: Card, { reason, setting, failingCheck, isLifted }: StopView): Action[] {
  if (isLifted) return [];
  const field = fieldOf(setting ?? '');
  const showLog = (): Promise<void> =>
    select(card, 'log').then(() => useView.setState({ failingCheck: failingCheck ?? null }));
  const log = { label: failingCheck ? "See the check's log" : 'See the log', icon: ScrollText, run: showLog };
  const change = async (key: string): Promise<void> =>
    showSetting((await call('task.detail', { id: card.id })).task, key);
  return [
    REMEDIES[reason]?.isInLog || setting === 'setup' ? log : [],
    field ? { label: `Setting: ${field.label}`, icon: SlidersHorizontal, run: () => change(field.key) } : [],
  ].flat();
}

function buttonsFor(card: Card): Action[] {
  const { stop, documents } = card;
  const [resume, ...others] = flowActions(card);
  if (!stop) return [nextStepFor(card) ?? []].flat();
  // Denials have their own.
  if (stop.denials || stop.isHeldUp) return [];
  // Only accepting or redoing a document moves the task on, and those buttons are with the document.
  if (stop.reason === 'signoff' && documents) return [];
  const first = stop.reason === 'signoff' && card.signoff !== 'architecture' ? null : nextStepFor(card);
  const labelled = (text: string): Action[] => others.filter(({ label }) => label === text);
  return [
    first ?? [],
    resume && resume.label !== first?.label ? resume : [],
    labelled('View Plan'),
    REMEDIES[stop.reason]?.takesNote ? labelled('Send a note…') : [],
    remediesFor(card, stop),
  ].flat();
}

/** Why a card that has neither stopped nor failed has a button. */
function remarkOn({ planDrafted, canCheckNow, hasNewItems, items, conflicts, verification }: Card): string | null {
  if (planDrafted) return 'loop.sh has written a plan, and is still running.';
  if (canCheckNow)
    return `loop.sh ${items && items[0] === items[1] ? 'has ticked every item, and is still running' : 'runs until it ends by itself, or you end it'}.`;
  if (hasNewItems) return 'Its file asks for more than was built.';
  if (conflicts) return 'This work conflicts with its base branch.';
  return isOutdated(verification) ? `This work is unverified: ${UNVERIFIED[verification]}.` : null;
}

const TONES = { failed: 'danger', gate: 'warning', paused: 'info' } as const;

function toneOf({ stop, problem, canCheckNow }: Card): 'danger' | 'warning' | 'info' {
  if (stop) return stop.isHeldUp ? 'info' : TONES[STOPS[stop.reason].rest];
  if (problem) return 'danger';
  return canCheckNow ? 'info' : 'warning';
}

/** Why the task has stopped, and what to do next. */
export function StopNotice({ card }: { card: Card }): ReactNode {
  const { stop, problem, planDrafted, canCheckNow } = card;
  const buttons = card.activity === 'running' && !planDrafted && !canCheckNow ? [] : buttonsFor(card);
  if (!stop && !problem && buttons.length === 0) return null;

  return (
    <Notice tone={toneOf(card)}>
      <div tabIndex={0} role="status" className="max-h-36 overflow-y-auto whitespace-pre-wrap">
        <WithCode>
          {[stop?.brief ?? stop?.message, stop?.advice, problem?.message].filter(Boolean).join('\n') ||
            remarkOn(card) ||
            ''}
        </WithCode>
      </div>
      {stop?.denials && card.activity !== 'running' && <Denials key={card.id} id={card.id} denials={stop.denials} />}
      <div className="flex flex-wrap gap-2 empty:hidden">
        {buttons.map(({ label, icon, run }, index) => (
          <Button key={label} small look={index === 0 ? 'primary' : 'plain'} icon={icon} onClick={run}>
            {label}
          </Button>
        ))}
      </div>
    </Notice>
  );
}
