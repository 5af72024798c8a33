import type { ReactNode } from 'react';
import type { Card } from '@shared/card';
import { STOPS } from '@shared/stops';
import { isOutdated, stopLabel, UNVERIFIED } from '@shared/task-view';
import { Button } from '../ui/Button';
import type { Action } from '../ui/Menu';
import { Notice } from '../ui/States';
import { Denials } from './Denials';
import { flowActions, nextStepFor } from './actions';

function buttonsFor(card: Card): Action[] {
  const { stop, documents } = card;
  const [resume] = flowActions(card);
  if (!stop) return [nextStepFor(card) ?? []].flat();
  // Denials have their own.
  if (stop.denials) return [];
  // Only accepting or redoing a document moves the task on, and those buttons are with the document.
  if (stop.reason === 'signoff' && documents) return [];
  const first = stop.reason === 'signoff' ? null : nextStepFor(card);
  return [first ?? [], resume && resume.label !== first?.label ? resume : []].flat();
}

/** Why a card that has neither stopped nor failed has a button. */
function remarkOn({ planDrafted, conflicts, verification }: Card): string | null {
  if (planDrafted) return 'loop.sh has written a plan, and is still running.';
  if (conflicts) return 'This work conflicts with its base branch.';
  return isOutdated(verification) ? `This work is unverified: ${UNVERIFIED[verification]}.` : null;
}

/** Why the task has stopped, and what to do next. */
export function StopNotice({ card }: { card: Card }): ReactNode {
  const { stop, problem, planDrafted } = card;
  const buttons = card.activity === 'running' && !planDrafted ? [] : buttonsFor(card);
  if (!stop && !problem && buttons.length === 0) return null;
  const rest = stop ? STOPS[stop.reason].rest : problem ? 'failed' : 'gate';

  return (
    <Notice tone={rest === 'failed' ? 'danger' : rest === 'gate' ? 'warning' : 'info'}>
      <div tabIndex={0} role="status" className="max-h-36 overflow-y-auto whitespace-pre-wrap">
        {stop && card.ralphStatus === 'failed' && <strong className="font-semibold">{stopLabel(stop)}. </strong>}
        {[stop?.message, problem?.message].filter(Boolean).join('\n') || remarkOn(card)}
      </div>
      {stop?.denials && card.activity !== 'running' && <Denials key={card.id} id={card.id} denials={stop.denials} />}
      <div className="flex gap-2 empty:hidden">
        {buttons.map(({ label, icon, run }, index) => (
          <Button key={label} small look={index === 0 ? 'primary' : 'plain'} icon={icon} onClick={run}>
            {label}
          </Button>
        ))}
      </div>
    </Notice>
  );
}
