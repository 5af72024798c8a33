import { useStored } from '../state/stored';

/** An unsaved edit, and the version that it was begun on. */
export interface PlanDraft {
  version: number | null;
  text: string;
}

export function usePlanDraft(id: string): [PlanDraft | null, (draft: PlanDraft | null) => void] {
  // An earlier release stored the text alone.
  const [stored, store] = useStored<PlanDraft | string>(`draft:plan:${id}`);
  return [typeof stored === 'string' ? { version: null, text: stored } : stored, store];
}
