import { reapFolder } from './registry';

// Run by the guardian once the app has gone. Where there is no shell to do the waiting, it waits itself.
const [folder = '', wait] = process.argv.slice(2);
const reap = (): void => void reapFolder(folder);

if (wait) process.stdin.on('close', reap).resume();
else reap();
