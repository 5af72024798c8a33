import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { BrowserWindow, ipcMain, nativeTheme, screen, type IpcMainInvokeEvent, type Rectangle } from 'electron';
import { CHANNELS, type WindowEvent } from '@shared/bridge';
import type { Reply } from '@shared/refusal';
import { AppLog } from '../support/app-log';
import { hasCode } from '../support/errors';
import type { Home } from '../support/home';
import { appRoot, resource } from '../support/installation';
import { PAGE_URL } from './security';

const MAX_RELOADS_A_MINUTE = 5;
const PAGE_HEAD_START_MS = 500;

type Placement = Partial<Rectangle> & { maximized?: boolean };

export interface WindowHandlers {
  request(method: unknown, params: unknown, machine: unknown): Promise<Reply<unknown>>;
  desktop(request: unknown): Promise<Reply<unknown>>;
  /** The page has gone, and with it whatever it was watching. */
  pageGone(): void;
  focused(): void;
}

/** The one window: its placement, its messages, and bringing it back after a crash. */
export class MainWindow {
  private window: BrowserWindow | undefined;
  private readonly handlers = Promise.withResolvers<WindowHandlers>();
  private readonly firstRequest = Promise.withResolvers<undefined>();
  private outbox: WindowEvent[] = [];
  private isPageReady = false;
  private reloads: number[] = [];
  private readonly log: AppLog;

  constructor(private readonly home: Home) {
    this.log = new AppLog(home.at('app.log'));
    const trusting =
      (handle: (handlers: WindowHandlers, ...args: unknown[]) => Promise<Reply<unknown>>) =>
      async ({ sender, senderFrame }: IpcMainInvokeEvent, ...args: unknown[]): Promise<Reply<unknown>> => {
        this.firstRequest.resolve(undefined);
        const isOurs =
          sender === this.window?.webContents &&
          senderFrame === sender.mainFrame &&
          senderFrame.url.split('#')[0] === PAGE_URL;
        return isOurs
          ? handle(await this.handlers.promise, ...args)
          : { ok: false, error: { message: 'Unknown sender.' } };
      };
    ipcMain.handle(
      CHANNELS.request,
      trusting((handlers, method, params, machine) => handlers.request(method, params, machine)),
    );
    ipcMain.handle(
      CHANNELS.desktop,
      trusting((handlers, request) => handlers.desktop(request)),
    );
  }

  get native(): BrowserWindow | undefined {
    return this.window;
  }

  /** Resolves once the page has all its files and asks for data, or has had long enough for that. */
  pageStarted(): Promise<void> {
    return Promise.race([this.firstRequest.promise, delay(PAGE_HEAD_START_MS)]);
  }

  handleWith(handlers: WindowHandlers): void {
    this.handlers.resolve(handlers);
  }

  show(): void {
    this.window ??= this.create();
    if (this.window.isMinimized()) this.window.restore();
    this.window.show();
  }

  /** Events go in batches, once the page listens. With no window there is nobody to tell. */
  send(event: WindowEvent): void {
    if (this.window && this.outbox.push(event) === 1) setImmediate(() => this.flush());
  }

  pageReady(): void {
    this.isPageReady = true;
    this.flush();
  }

  savePlacement(): void {
    if (!this.window) return;
    const placement: Placement = { ...this.window.getNormalBounds(), maximized: this.window.isMaximized() };
    this.window.webContents.session.flushStorageData();
    try {
      writeFileSync(this.home.at('window.json'), JSON.stringify(placement));
    } catch (error) {
      // A full disk must not keep the window from closing.
      this.log.write("The window's place could not be saved", error);
    }
  }

  private flush(): void {
    if (!this.isPageReady || this.outbox.length === 0) return;
    this.window?.webContents.send(CHANNELS.events, this.outbox);
    this.outbox = [];
  }

  private placement(): Placement {
    try {
      const saved: Rectangle & Placement = JSON.parse(readFileSync(this.home.at('window.json'), 'utf8'));
      const { x, y, width, height } = screen.getDisplayMatching(saved).workArea;
      const isOnScreen =
        saved.x < x + width - 100 && saved.x + saved.width > x + 100 && saved.y >= y && saved.y < y + height - 100;
      return {
        width: saved.width,
        height: saved.height,
        maximized: saved.maximized,
        ...(isOnScreen && { x: saved.x, y: saved.y }),
      };
    } catch (error) {
      if (!hasCode(error, 'ENOENT')) this.log.write("The window's place could not be read", error);
      return { width: 1360, height: 840 };
    }
  }

  private create(): BrowserWindow {
    const { maximized, ...bounds } = this.placement();
    const window = new BrowserWindow({
      ...bounds,
      minWidth: 900,
      minHeight: 560,
      title: 'Ralphboard',
      icon: resource('icons', 'window.png'),
      autoHideMenuBar: true,
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#111216' : '#f6f6f8',
      webPreferences: {
        preload: join(appRoot, 'out', 'preload', 'preload.cjs'),
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        spellcheck: false,
      },
    });
    if (maximized) window.maximize();
    window.on('close', () => this.savePlacement());
    window.on('focus', () => void this.handlers.promise.then((handlers) => handlers.focused()));
    window.on('closed', () => {
      this.window = undefined;
      this.forgetPage();
    });
    window.webContents.on('render-process-gone', (_event, { reason }) => {
      this.log.write(`The window's process has gone (${reason})`);
      this.forgetPage();
      this.reloads = [...this.reloads.filter((at) => at > Date.now() - 60_000), Date.now()];
      if (this.reloads.length <= MAX_RELOADS_A_MINUTE) setImmediate(() => this.window?.reload());
    });
    window.loadURL(PAGE_URL).catch(this.log.catching('The page did not load'));
    return window;
  }

  private forgetPage(): void {
    this.isPageReady = false;
    this.outbox = [];
    void this.handlers.promise.then((handlers) => handlers.pageGone());
  }
}
