import { join } from 'node:path';
import { app, Menu, protocol, session, type ProtocolRequest, type ProtocolResponse } from 'electron';
import { appRoot } from '../support/installation';

const SCHEME = 'ralphboard';
const FILE_NOT_FOUND = -6;
const devServer = app.isPackaged ? undefined : process.env.ELECTRON_RENDERER_URL;

export const PAGE_URL = devServer ? new URL(devServer).href : `${SCHEME}://app/index.html`;

// Styles may be inline because xterm, CodeMirror and Radix write their own. They can load nothing from anywhere.
const CSP = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

/** Must be called before the app is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
  // Spares building the default menu, which would only be replaced.
  Menu.setApplicationMenu(null);
}

function serve({ url }: ProtocolRequest, answer: (response: ProtocolResponse) => void): void {
  const { pathname } = new URL(url);
  const isBundled = /^\/(?:assets\/)?[\w-][\w.-]*$/.test(pathname);
  const path = join(appRoot, 'out', 'renderer', pathname);
  answer(isBundled ? { path, headers: { 'content-security-policy': CSP } } : { error: FILE_NOT_FOUND });
}

/** The page comes from the app's own scheme, has no permissions, and can neither navigate nor open anything. */
export function lockDown(): void {
  // Not `protocol.handle`, whose `Response` has Node load all of `fetch`, which adds 90 ms to every launch.
  protocol.registerFileProtocol(SCHEME, serve);
  session.defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  session.defaultSession.setPermissionCheckHandler(() => false);
  // Chromium would otherwise download a dictionary.
  session.defaultSession.setSpellCheckerLanguages([]);
  app.on('web-contents-created', (_event, contents) => {
    contents.on('will-frame-navigate', (event) => event.url !== PAGE_URL && event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  });
}
