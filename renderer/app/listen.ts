import { toast } from 'sonner';
import { pictureType } from '@shared/attachments';
import type { WindowEvent } from '@shared/bridge';
import { messageOf } from '@shared/refusal';
import { count } from '@shared/text';
import { desktop } from '../state/api';
import { applyChanges, catchUp, loadDesktopState, loadOverview, shownMachine, useBoard } from '../state/board';
import { pastedFiles } from '../state/draft-files';
import { anyLogMayHaveGrown, logGrew } from '../state/log-events';
import { closeDialog, openDialog, select } from '../state/view';
import { onKeyDown, runCommand } from './commands';
import { gathering } from './gathering';

async function reveal({ taskId, projectId, plan }: Extract<WindowEvent, { type: 'reveal' }>): Promise<void> {
  closeDialog();
  await select({ id: taskId, projectId });
  if (plan) openDialog({ kind: 'plan', id: taskId });
}

function onEvents(events: WindowEvent[]): void {
  const cards = events.flatMap((event) => (event.type === 'card' ? [event.card] : []));
  if (cards.length > 0) applyChanges(cards);
  for (const event of events) {
    if (event.type === 'log') logGrew(event.runId);
    else if (event.type === 'projects') void loadOverview();
    else if (event.type === 'desktop') void loadDesktopState();
    else if (event.type === 'reconnected') void catchUp().then(anyLogMayHaveGrown);
    else if (event.type === 'warning')
      toast.warning(event.message, { id: 'warning', duration: Infinity, closeButton: true });
    else if (event.type === 'command') runCommand(event.command);
    else if (event.type === 'reveal') void reveal(event);
    else if (event.type === 'previews') useBoard.setState({ previews: event.previews });
    else if (event.type === 'today') useBoard.setState(event.today);
  }
}

const sayWhereFilesGo = (): void =>
  void toast('Files can be attached to a spec, a note, feedback on a plan or a review.', { id: 'files' });

function onPaste({ clipboardData: data }: ClipboardEvent): void {
  if (pastedFiles(data).length > 0 && !data?.getData('text/plain')) sayWhereFilesGo();
}

function onDrop(event: DragEvent): void {
  const file = event.dataTransfer?.files[0];
  if (!file || event.defaultPrevented) return;
  event.preventDefault();
  if (pictureType(file.name)) return sayWhereFilesGo();
  const isFolder = event.dataTransfer?.items[0]?.webkitGetAsEntry()?.isDirectory;
  const hasProject = useBoard.getState().projectId !== null;
  const path = window.ralphboard.pathOf(file);
  const machine = shownMachine(useBoard.getState());
  if (isFolder || !hasProject) openDialog({ kind: 'add-project', path, machine: null });
  else if (machine) toast(`This project is on ${machine}. Put the file there, and then choose it with Import.`);
  else openDialog({ kind: 'import', path });
}

/** Loads the board. The font comes first, since no file is served while the engine starts, which any request sets off. */
async function load(): Promise<void> {
  await Promise.allSettled([document.fonts.load('1em "Inter Variable"')]);
  void desktop({ action: 'ready' });
  void loadOverview();
  // The first number to be formatted and the first text to be laid out are slow, and there is time for them now.
  const sample = Object.assign(document.createElement('p'), { textContent: count(1000, 'card') });
  document.body.appendChild(sample).getBoundingClientRect();
  sample.remove();
}

/** Connects the page to the main process, the keyboard and dropped files, and loads the board. */
export function listen(): void {
  window.ralphboard.onEvents(gathering(onEvents));
  void load();
  // A call that nothing awaits has nowhere else to report its failure.
  window.addEventListener('unhandledrejection', ({ reason }) => {
    toast.error(messageOf(reason), { id: 'unhandled' });
  });
  window.addEventListener('keydown', onKeyDown);
  window.addEventListener('dragover', (event) => event.preventDefault());
  window.addEventListener('drop', onDrop);
  window.addEventListener('paste', onPaste);
}
