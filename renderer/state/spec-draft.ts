import { clip, someTitles } from '@shared/text';
import { call } from './api';
import { useBoard } from './board';
import { readStored, writeStored } from './stored';
import { ask, useView } from './view';

/** The fields that have been edited. */
export interface SpecDraft {
  title?: string;
  spec?: string;
  /** The spec that the edit began from. */
  over?: string;
}

export const specDraftKey = (id: string): string => `draft:spec:${id}`;

export const hasSpecDraft = (id: string): boolean => readStored(specDraftKey(id), null) !== null;

/** Resolves with false if the spec has changed elsewhere meanwhile, and the user would not overwrite that. */
export async function saveSpecDraft(id: string): Promise<boolean> {
  const { title, spec, over } = readStored<SpecDraft>(specDraftKey(id), {});
  const current = over === undefined ? over : (await call('task.detail', { id })).task.spec;
  if (current !== over && current !== spec) {
    const message = `It has been changed elsewhere since you began to edit, and now reads:\n\n${clip(current ?? '', 2000)}`;
    if (
      (await ask({ kind: 'confirm', title: 'Replace the newer spec?', message, action: 'Replace', danger: true })) ===
      null
    )
      return false;
  }
  await call('task.edit', { id, title, spec });
  writeStored(specDraftKey(id), null);
  return true;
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
  for (const id of edited) if (!(await saveSpecDraft(id))) return false;
  return true;
}
