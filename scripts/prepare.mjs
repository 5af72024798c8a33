// npm runs this before it packs the project, also when it installs from a git URL, and after `npm install`.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ensureBuild, ensureDependencies } from './lib/build.mjs';
import { undoLinkToClone } from './lib/git-install.mjs';
import { markInstalled } from './lib/packages.mjs';
import { root } from './lib/shell.mjs';

undoLinkToClone();
const justInstalled = ['install', 'ci'].includes(process.env.npm_command ?? '');
if (justInstalled && existsSync(join(root, 'node_modules', 'electron-vite'))) markInstalled(root);
ensureDependencies();
ensureBuild();
