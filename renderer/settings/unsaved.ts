// What has been typed into the open settings and not saved. It outlasts a change of section.

import { create } from 'zustand';

export interface Unsaved {
  label: string;
  typed: string;
  /** The saved value that it was typed over. Once that has changed, it no longer counts. */
  over: string;
  error?: string;
}

export const useUnsaved = create<Record<string, Unsaved | undefined>>(() => ({}));

const saving = new Set<Promise<void>>();

export async function whileSaving(work: Promise<void>): Promise<void> {
  saving.add(work);
  await work.finally(() => saving.delete(work));
}

/** Resolves, once all saves are over, with the values that were refused. */
export async function refusedValues(): Promise<Unsaved[]> {
  await Promise.all(saving);
  return Object.values(useUnsaved.getState()).flatMap((each) => (each?.error ? each : []));
}

export const forgetUnsaved = (key: string): void => useUnsaved.setState({ [key]: undefined });
