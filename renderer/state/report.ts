import { create } from 'zustand';
import { readStored, writeStored } from './stored';

const KEY = 'report-since';

/** From when the morning report on screen tells. It is stored, so that the report stays until it is dismissed. */
export const useReport = create<{ since: number | null }>(() => ({ since: readStored(KEY, null) }));

/** Null dismisses it. */
export function showReport(since: number | null): void {
  writeStored(KEY, since);
  useReport.setState({ since });
}
