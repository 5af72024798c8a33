declare module 'read-cmd-shim' {
  /** The program that a shim runs, relative to the shim's folder. Throws `ENOTASHIM` for any other file. */
  export function sync(path: string): string;
}
