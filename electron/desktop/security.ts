import { readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { app, Menu, protocol, session, type ProtocolResponse } from 'electron';
import { hasCode } from '../support/errors';
import { appRoot } from '../support/installation';

const SCHEME = 'ralphboard';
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

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

/** Chromium's codes for these errors. */
const [FAILED, NOT_FOUND] = [{ error: -2 }, { error: -6 }];

function fileAt(url: string): ProtocolResponse {
  const { pathname } = new URL(url);
  if (!/^\/(?:assets\/)?[\w-][\w.-]*$/.test(pathname)) return NOT_FOUND;
  const mimeType = CONTENT_TYPES[extname(pathname)] ?? 'application/octet-stream';
  try {
    // The engine's start would hold up a read that is left for a later turn of the event loop.
    const data = readFileSync(join(appRoot, 'out', 'renderer', pathname));
    return { data, mimeType, headers: { 'content-security-policy': CSP } };
  } catch (error) {
    return hasCode(error, 'ENOENT', 'EISDIR') ? NOT_FOUND : FAILED;
  }
}

/** The page comes from the app's own scheme, has no permissions, and can neither navigate nor open anything. */
export function lockDown(): void {
  // This is deprecated in favour of `protocol.handle`, which loads all of `fetch` and so delays the launch.
  protocol.registerBufferProtocol(SCHEME, ({ url }, answer) => answer(fileAt(url)));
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
