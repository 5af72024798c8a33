import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { app, Menu, protocol, session } from 'electron';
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
  "img-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.woff2': 'font/woff2',
  '.svg': 'image/svg+xml',
};

/** Must be called before the app is ready. */
export function registerScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
  // Spares building the default menu, which would only be replaced.
  Menu.setApplicationMenu(null);
}

const script = Promise.withResolvers<null>();

/** Resolves once the page has its script, after which it needs nothing from this process for a while. */
export const scriptServed = devServer ? Promise.resolve(null) : script.promise;

async function serve({ url }: Request): Promise<Response> {
  const { pathname } = new URL(url);
  const isBundled = /^\/(?:assets\/)?[\w-][\w.-]*$/.test(pathname);
  const body = isBundled ? await readFile(join(appRoot, 'out', 'renderer', pathname)).catch(() => null) : null;
  const headers = { 'content-type': TYPES[extname(pathname)] ?? 'text/plain', 'content-security-policy': CSP };
  if (pathname.endsWith('.js')) setTimeout(() => script.resolve(null), 5);
  return new Response(body, { status: body ? 200 : 404, headers });
}

/** The page comes from the app's own scheme, has no permissions, and can neither navigate nor open anything. */
export function lockDown(): void {
  protocol.handle(SCHEME, serve);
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
