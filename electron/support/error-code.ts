/** Whether a system call, or a program, failed with one of these codes. */
export const hasCode = (error: unknown, ...codes: (string | number)[]): boolean =>
  error instanceof Error && 'code' in error && codes.some((code) => code === error.code);
