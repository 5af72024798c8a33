import { appendFileSync, renameSync, statSync } from 'node:fs';
import { homedir } from 'node:os';

const MAX_BYTES = 1_000_000;
const SECRET_NAME = /key|token|secret|passw|credential|auth/i;
const SECRET_SHAPES = [
  /\b(?:sk-|gh[pousr]_|github_pat_|AIza|xox[a-z]-|AKIA)[\w-]{8,}/g,
  /(?<=\bBearer )\S+/gi,
  /(?<=:\/\/)[^/\s@]+(?=@)/g,
  /(?<=(?:key|token|secret|password)\w{0,20}["']?\s{0,3}[=:]\s{0,3}["']?)[^\s"']+/gi,
];

/** Takes out the values of secret-looking variables, anything shaped like a key, and the user's home folder. */
export function redact(text: string, env: Record<string, string | undefined>): string {
  const secrets = Object.entries(env).flatMap(([name, value]) =>
    SECRET_NAME.test(name) && value && value.length >= 6 ? [value] : [],
  );
  const withoutValues = secrets.reduce((rest, secret) => rest.replaceAll(secret, '[redacted]'), text);
  return SECRET_SHAPES.reduce((rest, shape) => rest.replace(shape, '[redacted]'), withoutValues).replaceAll(
    homedir(),
    '~',
  );
}

/** The app's own log. At a megabyte it becomes `app.log.1`, in place of the one before. */
export class AppLog {
  constructor(readonly path: string) {}

  /** A handler for `catch`, for a failure that nobody waits for or that must not stop what follows. */
  catching(message: string): (error: unknown) => undefined {
    return (error) => void this.write(message, error);
  }

  write(message: string, error?: unknown): void {
    const detail = error instanceof Error ? `: ${error.stack}` : error === undefined ? '' : `: ${String(error)}`;
    try {
      if ((statSync(this.path, { throwIfNoEntry: false })?.size ?? 0) > MAX_BYTES)
        renameSync(this.path, `${this.path}.1`);
      appendFileSync(this.path, `${new Date().toISOString()} ${message}${detail}\n`);
    } catch {
      // A full disk must not turn a report of trouble into more trouble.
    }
  }
}
