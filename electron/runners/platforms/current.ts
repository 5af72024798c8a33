import { linux } from './linux';
import type { Platform } from './types';
import { posix } from './posix';
import { windows } from './windows';

export const platform: Platform = process.platform === 'linux' ? linux : process.platform === 'win32' ? windows : posix;
