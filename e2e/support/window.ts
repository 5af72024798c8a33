import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { ElectronApplication, Locator, Page } from '@playwright/test';
import { test as base, expect, root, type Board } from './board';
import { launchElectron } from './launch.mjs';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** The themes differ only in colours, so the second needs only the rules that look at those. */
const RULES_BY_THEME = { dark: undefined, light: ['color-contrast', 'link-in-text-block'] };

export const displayEnv = () => (process.env.DISPLAY ? { DISPLAY: process.env.DISPLAY } : {});

/** The real app, with its window open on a board. */
export class Ui {
  app: ElectronApplication;
  page: Page;
  problems: string[] = [];

  constructor(readonly board: Board) {}

  async open({ env = {} } = {}) {
    this.app = await launchElectron(root, { ...this.board.env, ...displayEnv(), ...env });
    this.adopt(await this.app.firstWindow());
    await this.resize(1280, 720);
    // Until the engine has started, a command could start another owner of the data folder.
    await this.page.waitForFunction(() => window.ralphboard);
    await this.page.evaluate(() => window.ralphboard.request('app.status', {}));
    return this.page;
  }

  adopt(page: Page) {
    this.page = page;
    page.on('pageerror', (error) => this.problems.push(String(error)));
    page.on('console', (message) => message.type() === 'error' && this.problems.push(message.text()));
  }

  async resize(width: number, height: number) {
    await this.app.evaluate(
      ({ BrowserWindow }, size) => BrowserWindow.getAllWindows()[0].setContentSize(...size),
      [width, height],
    );
    await this.page.waitForFunction((wanted) => innerWidth === wanted, width);
  }

  /** Stands in for the person at the operating system's file dialog. */
  willPick = (path: string) =>
    this.app.evaluate(
      ({ dialog }, chosen) => void (dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [chosen] })),
      path,
    );

  /** Pastes a picture from the system's clipboard into whatever has the focus. */
  async pastePicture(png: Buffer) {
    await this.app.evaluate(
      ({ clipboard, nativeImage }, data) => clipboard.writeImage(nativeImage.createFromDataURL(data)),
      `data:image/png;base64,${png.toString('base64')}`,
    );
    await this.page.keyboard.press('Control+V');
  }

  /** Drops a file from outside the window. */
  async dropFile(path: string, target: Locator) {
    const { x, y } = await target.boundingBox();
    const cdp = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: [path], dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'])
      await cdp.send('Input.dispatchDragEvent', { type, x: x + 10, y: y + 10, data });
  }

  column = (name: string) => this.page.getByRole('region', { name, exact: true });
  card = (title: string, column?: string) =>
    (column ? this.column(column) : this.page)
      .locator('[data-card]')
      .filter({ has: this.page.locator('[data-handle]', { hasText: title }) });
  titles = (column: string) => this.column(column).locator('[data-handle]');
  button = (name: string | RegExp, within: Page | Locator = this.page) =>
    within.getByRole('button', { name, exact: true });
  tab = (name: string) => this.page.getByRole('tab', { name, exact: true }).click();

  get dialog() {
    return this.page.getByRole('dialog').last();
  }

  get pane() {
    return this.page.getByRole('complementary', { name: 'Task' });
  }

  get terminal() {
    return this.page.locator('.xterm-rows');
  }

  async select(title: string) {
    await this.card(title).locator('[data-handle]').click();
    await expect(this.pane.getByRole('heading', { level: 2 }).first()).toContainText(title);
  }

  async menu(title: string, entry: string) {
    await this.card(title).hover();
    await this.card(title)
      .getByRole('button', { name: /^Actions for/ })
      .click();
    await this.page.getByRole('menuitem', { name: entry, exact: true }).click();
  }

  /** Drags a card with the mouse, to the top of a card or a column. */
  async drag(title: string, target: Locator) {
    const [from, to] = [await this.card(title).boundingBox(), await target.boundingBox()];
    await this.page.mouse.move(from.x + 20, from.y + 15);
    await this.page.mouse.down();
    await this.page.mouse.move(from.x + 30, from.y + 25);
    await expect(this.page.locator('[data-dragging]')).toHaveCount(1);
    await this.page.mouse.move(to.x + 40, to.y + 8, { steps: 4 });
    await this.page.mouse.up();
    await this.afterDrag();
  }

  /** Drags a card with the keyboard. */
  async carry(title: string, ...keys: string[]) {
    await this.card(title).locator('[data-handle]').press('Space');
    await expect(this.page.locator('[data-dragging]')).toHaveCount(1);
    // dnd-kit begins to listen for keys in a timer of its own, which this one queues behind.
    await this.page.evaluate(() => new Promise((done) => setTimeout(done)));
    for (const key of [...keys, 'Space']) await this.page.keyboard.press(key);
  }

  /** dnd-kit swallows clicks for 50 ms after a drag, so this waits until one gets through. */
  private afterDrag = () =>
    this.page.waitForFunction(() => {
      let arrived = false;
      document.head.addEventListener('click', () => (arrived = true), { once: true });
      document.head.click();
      return arrived;
    });

  /** Checks the screen with axe, in both themes. With RALPHBOARD_SHOTS set to a folder, it also takes its picture. */
  async look(name: string) {
    const folder = process.env.RALPHBOARD_SHOTS;
    if (await this.page.evaluate(() => !window.axe)) await this.page.evaluate(AXE);
    for (const [theme, runOnly] of Object.entries(RULES_BY_THEME)) {
      await this.app.evaluate(({ nativeTheme }, source) => void (nativeTheme.themeSource = source), theme);
      await this.page.waitForFunction((wanted) => matchMedia(`(prefers-color-scheme: ${wanted})`).matches, theme);
      // A toast that is fading has no settled colours to judge.
      const violations = await this.page.evaluate(
        async (options) => (await window.axe.run({ exclude: ['[data-sonner-toast]'] }, options)).violations,
        // Describing all that passes takes longer than judging it.
        { preload: false, resultTypes: ['violations'], runOnly },
      );
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      expect
        .soft(
          serious.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].any[0]?.message}`),
          `${name}, ${theme}`,
        )
        .toEqual([]);
      if (!folder) continue;
      mkdirSync(folder, { recursive: true });
      await this.page.screenshot({ path: join(folder, `${name}-${theme}.png`) });
    }
  }
}

export const test = base.extend<{ ui: Ui }, { display: null }>({
  // Each worker has an X server of its own, so that tests share neither the focus nor the clipboard.
  display: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern to find a fixture's needs
    async ({}, use) => {
      const server =
        process.platform === 'linux' &&
        spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1920x1200x24', '-noreset'], {
          stdio: ['ignore', 'pipe', 'ignore'],
        });
      if (server) process.env.DISPLAY = `:${String((await once(server.stdout, 'data'))[0]).trim()}`;
      await use(null);
      if (server) server.kill();
    },
    { scope: 'worker', auto: true },
  ],
  ui: async ({ board }, use) => {
    const ui = new Ui(board);
    await use(ui);
    await board.stop();
    await ui.app?.close();
    expect(ui.problems).toEqual([]);
  },
});

export { expect };
