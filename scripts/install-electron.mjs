import { ensureElectron } from './lib/electron.mjs';

ensureElectron();
