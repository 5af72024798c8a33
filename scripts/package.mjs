// Arguments go to electron-builder. `--dir` builds the unpacked app alone, which needs no download.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ensureApp } from './lib/build.mjs';
import { fallbackFolder } from './lib/find-electron.cjs';
import { runTool, say } from './lib/shell.mjs';

const isFallback = ensureApp().startsWith(fallbackFolder);
const version = isFallback && readFileSync(join(fallbackFolder, 'version'), 'utf8').trim();
const electron = isFallback ? [`-c.electronDist=${fallbackFolder}`, `-c.electronVersion=${version}`] : [];
// A Debian package must name a home page. The project has none yet, so whoever builds it may give theirs.
const homepage = `-c.extraMetadata.homepage=${process.env.RALPHBOARD_HOMEPAGE ?? 'https://ralphboard.invalid'}`;
const args = process.argv.slice(2);
// The installers' tools are downloaded from the same place as the official Electron.
if (isFallback && args.length === 0) {
  say(
    'installers need the official Electron, so only the unpacked app is built. To try anyway: npm run package -- --linux',
  );
  args.push('--dir');
}
runTool('electron-builder/cli.js', ['--publish=never', homepage, ...electron, ...args]);
