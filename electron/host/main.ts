import { messageOf } from '@shared/refusal';
import { MINUTE } from '@shared/settings';
import { Home } from '../support/home';
import { becomeOwner } from './owner';
import { reportStartupFailure } from './startup-failure';

/** With no window and no tray, nothing would tell the user that this process is still there. */
const IDLE_MINUTES = 60;

async function main(): Promise<void> {
  const owner = await becomeOwner(new Home(), 'headless', () => process.exit(0));
  if (!owner) return;
  let idleMinutes = 0;
  const everyMinute = async (): Promise<void> => {
    idleMinutes = (await owner.isIdle()) ? idleMinutes + 1 : 0;
    if (idleMinutes >= IDLE_MINUTES) await owner.stop();
  };
  setInterval(() => void everyMinute(), MINUTE);
}

main().catch((error: unknown) => process.exit(reportStartupFailure(messageOf(error))));
