import { desktop } from '../state/api';
import { attempt } from '../state/attempt';
import { openDialog } from '../state/view';

/** Asks for a folder, and opens the dialog that adds it as a project. */
export function beginAddProject(): void {
  void attempt(async () => {
    const path = await desktop({ action: 'pickFolder' });
    if (path) openDialog({ kind: 'add-project', path });
  });
}
