import { app, dialog, nativeTheme, powerMonitor, powerSaveBlocker } from 'electron';
import type { WindowEvent } from '@shared/bridge';
import { callOver } from '@shared/call';
import { needOf } from '@shared/card';
import { isConnected, LINK_LABELS, type MachineView } from '@shared/machines';
import type { Card } from '@shared/model/card';
import { messageOf, toFailure } from '@shared/refusal';
import { DEFAULT_PREFERENCES } from '@shared/settings';
import { isActive } from '@shared/task-view';
import { count } from '@shared/text';
import { Fleet } from '../machines/fleet';
import { AppLog } from '../support/app-log';
import type { Home } from '../support/home';
import { performAction } from './actions';
import { openBackend } from './backend';
import { installMenu } from './menu';
import { Notifications } from './notifications';
import { BoardTray } from './tray';
import type { MainWindow } from './window';

/** The user may have merged or committed while away. The window draws first, and then git is asked. */
const REFRESH_DELAY_MS = 1500;

/** Connects the window, the tray and the notifications to the engine, wherever that runs. */
export async function runDesktop(
  home: Home,
  window: MainWindow,
  { wantsWindow }: { wantsWindow: boolean },
): Promise<void> {
  const { connection, stop } = await openBackend(home, (wasAskedFor) => {
    window.savePlacement();
    // The host has died. A fresh start takes its place and recovers its tasks.
    if (!wasAskedFor) app.relaunch();
    app.exit(0);
  });
  if (!stop && !wantsWindow) return app.exit(0);

  const call = callOver(connection);
  const log = new AppLog(home.at('app.log'));
  const fleet = new Fleet(connection, { home, log, emit: onEvent, onMissed: notify });
  const callAnywhere = callOver(fleet);
  const inBackground = (request: Promise<unknown>): void =>
    void request.catch(log.catching('A request of the desktop failed'));
  const notable = new Map<string, Card>();
  const watched = new Set<string>();
  let preferences = DEFAULT_PREFERENCES;
  let machines: MachineView[] = [];
  let wakeLock: number | undefined;
  let nextShowing: NodeJS.Immediate | undefined;
  let refresh: NodeJS.Timeout | undefined;

  const tellWindow = (event: WindowEvent): void => {
    window.show();
    window.send(event);
  };
  const reveal = (card: Card): void =>
    tellWindow({ type: 'reveal', projectId: card.projectId, taskId: card.id, plan: needOf(card) === 'plan' });
  const tray = new BoardTray({
    show: () => window.show(),
    reveal,
    pauseAll: () =>
      void callAnywhere('app.pauseAll', {}).catch((error: unknown) =>
        tellWindow({ type: 'warning', message: messageOf(error) }),
      ),
  });
  const notifications = new Notifications({
    reveal,
    flash: () => window.native?.flashFrame(!window.native.isFocused()),
    onProblem() {
      window.send({ type: 'desktop' });
      showState();
    },
  });
  const machineOf = ({ projectId }: Card): string | undefined => fleet.holding(projectId)?.machine.name;
  /** Work on other machines needs neither this one awake, nor the app open. */
  const activeHere = (): Card[] => [...notable.values()].filter((card) => isActive(card) && !machineOf(card));

  function showState(): void {
    nextShowing = undefined;
    const remarks = machines
      .filter((each) => !isConnected(each))
      .map(({ name, status }) => `${name}: ${LINK_LABELS[status]}`);
    tray.update({ cards: [...notable.values()], machineOf, remarks, hasNotifications: !notifications.problem });
    const isWorking = activeHere().some((card) => card.hold?.kind !== 'dependency');
    if (isWorking) wakeLock ??= powerSaveBlocker.start('prevent-app-suspension');
    else if (wakeLock !== undefined) wakeLock = void powerSaveBlocker.stop(wakeLock);
  }

  async function load(): Promise<void> {
    const overview = await call('app.overview', {});
    machines = await fleet.views();
    if (overview.preferences.theme !== preferences.theme) nativeTheme.themeSource = overview.preferences.theme;
    preferences = overview.preferences;
    notable.clear();
    for (const card of [overview, ...machines.map((each) => each.overview)].flatMap((each) => each.notable))
      notable.set(card.id, card);
    showState();
  }

  function notify(before: Card | undefined, card: Card): void {
    if (preferences.notifications) notifications.tell(before, card, machineOf(card));
  }

  function onEvent(event: WindowEvent): void {
    window.send(event);
    if (['projects', 'desktop', 'reconnected'].includes(event.type)) inBackground(load());
    if (event.type !== 'card' || event.card.rootId) return;
    const { card } = event;
    notify(notable.get(card.id), card);
    if (isActive(card) || needOf(card)) notable.set(card.id, card);
    else notable.delete(card.id);
    // It looks at every card, and thousands may change in one turn.
    nextShowing ??= setImmediate(showState);
  }

  async function quit(): Promise<void> {
    const running = activeHere().length;
    if (running > 0) {
      const detail = 'Quitting pauses them and saves their work. To keep them running, close the window instead.';
      const options = {
        type: 'question' as const,
        message: `${count(running, 'task')} still at work`,
        detail,
        buttons: ['Keep Running', 'Pause and Quit'],
        defaultId: 0,
        cancelId: 0,
      };
      if ((await dialog.showMessageBox(options)).response === 0) return;
    }
    await stop?.();
  }

  connection.onEvent(onEvent);
  fleet.start();
  process.on('exit', () => fleet.close());
  window.handleWith({
    request(method, params, machine) {
      if (method === 'log.watch') watched.add(String((params as { runId?: unknown } | null)?.runId));
      return fleet.request(String(method), params, typeof machine === 'string' ? machine : null);
    },
    desktop: (request) =>
      performAction(request, { window, call, fleet, notifications, editor: preferences.editor }).then(
        (value) => ({ ok: true, value: value ?? null }),
        (error: unknown) => ({ ok: false, error: toFailure(error) }),
      ),
    pageGone() {
      for (const runId of watched) inBackground(callAnywhere('log.watch', { runId, on: false }));
      watched.clear();
    },
    focused() {
      clearTimeout(refresh);
      window.native?.flashFrame(false);
      refresh = setTimeout(
        () => inBackground(fleet.catchUp().then(() => callAnywhere('changes.refresh', {}))),
        REFRESH_DELAY_MS,
      );
    },
  });
  app.on('before-quit', (event) => {
    if (!stop) return;
    event.preventDefault();
    void quit();
  });
  // Timers have stood still, and pull requests and bases may have moved.
  powerMonitor.on('resume', () => {
    fleet.renew();
    inBackground(call('changes.refresh', {}));
  });
  // Nobody is there to answer a question when the machine shuts down.
  powerMonitor.on('shutdown', () => void stop?.());
  await load();
  // Building the menu is slow, so requests that are waiting go first.
  setImmediate(() => installMenu((command) => tellWindow({ type: 'command', command })));
}
