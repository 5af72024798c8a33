import { someTitles } from '@shared/text';
import { call } from './api';
import { useBoard } from './board';
import { readStored, writeStored } from './stored';
import { ask, useView } from './view';

export interface SpecDraft {
  title: string;
  spec: string;
}

export const specDraftKey = (id: string): string => `draft:spec:${id}`;

export const hasSpecDraft = (id: string): boolean => readStored(specDraftKey(id), null) !== null;

export async function saveSpecDraft(id: string): Promise<void> {
  const draft = readStored<SpecDraft | null>(specDraftKey(id), null);
  if (draft) await call('task.edit', { id, ...draft });
  writeStored(specDraftKey(id), null);
}

/**
 * Comes before these cards are set going, so that an agent gets the spec that the user has last written. Edits that are
 * not on screen are asked about. Resolves with whether to go on.
 */
export async function saveSpecsFirst(ids: string[]): Promise<boolean> {
  const edited = ids.filter(hasSpecDraft);
  const { selectedId, tab } = useView.getState();
  const unseen = edited.flatMap((id) =>
    id === selectedId && tab === 'spec' ? [] : (useBoard.getState().cards.get(id) ?? []),
  );
  if (unseen.length > 0) {
    const message = `You have edited the spec of ${someTitles(unseen, 3)}, and not saved that. To go on with the old text, discard the edits in the Spec tab first.`;
    if ((await ask({ kind: 'confirm', title: 'Save your edits first?', message, action: 'Save and go on' })) === null)
      return false;
  }
  for (const id of edited) await saveSpecDraft(id);
  return true;
}
