import { _electron } from '@playwright/test';
import { findElectron } from '../../scripts/lib/find-electron.cjs';

/**
 * Starts Electron under Playwright. The inspector runs `evaluate` by interrupting whatever the main process is doing,
 * and a garbage collection can then take the result before it is sent. So each call waits for a turn of its own.
 */
export async function launchElectron(entry, env) {
  const app = await _electron.launch({ executablePath: findElectron(), args: [entry], env, colorScheme: null });
  const evaluate = app.evaluate.bind(app);
  app.evaluate = (work, argument) =>
    evaluate(
      (electron, [source, value]) => new Promise(setImmediate).then(() => (0, eval)(source)(electron, value)),
      [String(work), argument],
    );
  return app;
}
