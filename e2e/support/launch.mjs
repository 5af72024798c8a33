import { _electron } from '@playwright/test';
import { findElectron } from '../../scripts/lib/find-electron.cjs';

/**
 * Starts Electron under Playwright. The inspector runs `evaluate` by interrupting whatever the main process is doing,
 * and a garbage collection can then take the result before it is sent. So each call waits for a turn of its own.
 * @param {string} entry
 * @param {Record<string, string>} env
 */
export async function launchElectron(entry, env) {
  const executablePath = findElectron();
  if (!executablePath) throw new Error('Electron is not set up. Run `npm run build`.');
  const app = await _electron.launch({ executablePath, args: [entry], env, colorScheme: null });
  const evaluate = app.evaluate.bind(app);
  /**
   * @param {unknown} work
   * @param {unknown} [argument]
   */
  const evaluateLater = (work, argument) =>
    evaluate(
      (electron, { source, value }) => new Promise(setImmediate).then(() => (0, eval)(source)(electron, value)),
      { source: String(work), value: argument },
    );
  app.evaluate = evaluateLater;
  return app;
}
