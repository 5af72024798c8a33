import { ensureApp } from './lib/build.mjs';

ensureApp();
