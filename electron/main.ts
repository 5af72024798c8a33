import { mkdirSync } from 'node:fs';
import { enableCompileCache, flushCompileCache } from 'node:module';
import { app, dialog } from 'electron';
import { messageOf } from '@shared/refusal';
import { reportStartupFailure } from './host/startup-failure';
import { lockDown, registerScheme } from './desktop/security';
import { MainWindow } from './desktop/window';
import { PROBE_FLAG } from './runners/probe-flag';
import { Home } from './support/home';

/** The installer's `appId`. Windows shows notifications only from an app whose id matches its shortcut's. */
const APP_ID = 'dev.ralphboard.app';

if (process.argv.includes(PROBE_FLAG)) process.exit(0);

const home = new Home();
mkdirSync(home.root, { recursive: true, mode: 0o700 });
const wantsWindow = !process.argv.includes('--tray');

async function main(): Promise<void> {
  await app.whenReady();
  lockDown();
  const window = new MainWindow(home);
  app.on(
    'second-instance',
    (_event, _argv, _cwd, data) => (data as { wantsWindow: boolean }).wantsWindow && window.show(),
  );
  app.on('activate', () => window.show());
  if (wantsWindow) {
    window.show();
    // Loading the engine blocks this process, which also serves the page's files.
    await window.pageStarted();
  }
  const { runDesktop } = await import('./desktop/desktop');
  await runDesktop(home, window, { wantsWindow });
  setTimeout(flushCompileCache, 1000);
}

enableCompileCache(home.at('chromium', 'Node Cache'));
app.setPath('userData', home.at('chromium'));
if (process.platform === 'win32') app.setAppUserModelId(APP_ID);
registerScheme();
// Closing the window keeps loops running.
app.on('window-all-closed', () => undefined);

if (app.requestSingleInstanceLock({ wantsWindow })) {
  main().catch((error: unknown) => {
    const code = reportStartupFailure(messageOf(error));
    if (wantsWindow) dialog.showErrorBox('Ralphboard cannot start', messageOf(error));
    app.exit(code);
  });
} else {
  app.exit(0);
}
