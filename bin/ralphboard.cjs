#!/usr/bin/env node
const { existsSync } = require('node:fs');
const { join } = require('node:path');

const cli = join(__dirname, '..', 'out', 'main', 'cli.cjs');
if (!existsSync(cli)) {
  console.error('Ralphboard is not built yet. Run `npm run build` in its folder.');
  process.exit(1);
}
require('node:module').enableCompileCache?.();
require(cli);
