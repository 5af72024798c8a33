import type { WindowEvent } from '@shared/bridge';
import { desktop } from '../state/api';
import { applyChanges, loadOverview, useBoard } from '../state/board';
import { logGrew } from '../state/log-events';
import { openDialog, select, useView } from '../state/view';
import { onKeyDown, runCommand } from './commands';

function onEvents(events: WindowEvent[]): void {
  const cards = events.flatMap((event) => (event.type === 'card' ? [event.card] : []));
  if (cards.length > 0) applyChanges(cards);
  for (const event of events) {
    if (event.type === 'log') logGrew(event.runId);
    else if (event.type === 'projects') void loadOverview();
    else if (event.type === 'command') runCommand(event.command);
    else if (event.type === 'runs' && event.spentToday !== undefined)
      useBoard.setState({ spentToday: event.spentToday });
    else if (event.type === 'reveal') {
      useView.setState({ dialog: null });
      void select({ id: event.taskId, projectId: event.projectId }).then(
        () => event.plan && openDialog({ kind: 'plan', id: event.taskId }),
      );
    }
  }
}

function onDrop(event: DragEvent): void {
  const file = event.dataTransfer?.files[0];
  if (!file || event.defaultPrevented) return;
  event.preventDefault();
  const isFolder = event.dataTransfer?.items[0]?.webkitGetAsEntry()?.isDirectory || !useBoard.getState().projectId;
  openDialog({ kind: isFolder ? 'add-project' : 'import', path: window.ralphboard.pathOf(file) });
}

/** Connects the page to the main process, the keyboard and dropped files, and loads the board. */
export function listen(): void {
  window.ralphboard.onEvents(onEvents);
  void desktop({ action: 'ready' });
  void loadOverview();
  // Asked for now, the font is there for the first layout, which then need not be done again.
  void document.fonts.load('1em "Inter Variable"');
  window.addEventListener('keydown', onKeyDown);
  window.addEventListener('dragover', (event) => event.preventDefault());
  window.addEventListener('drop', onDrop);
}
