// CommonJS and free of imports beyond Node's own, because every `ralphboard` command that starts the app loads it.
const { existsSync, readFileSync } = require('node:fs');
const { dirname, join } = require('node:path');

const fallbackFolder = join(__dirname, '..', '..', '.runtime', 'electron');

const officialPackage = () => dirname(require.resolve('electron/package.json'));

function officialBinary() {
  try {
    return join(officialPackage(), 'dist', readFileSync(join(officialPackage(), 'path.txt'), 'utf8'));
  } catch {
    // The package is not installed, or has not downloaded its binary.
    return null;
  }
}

/** The Electron binary that is ready for use, or null before set-up. */
const findElectron = () =>
  [officialBinary(), join(fallbackFolder, 'electron')].find((path) => path && existsSync(path)) ?? null;

module.exports = { fallbackFolder, findElectron, officialPackage };
