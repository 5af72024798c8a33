import type { SharedKey } from './sharing';

/** What a person must answer before a command can go ahead. */
export type Question =
  | { kind: 'approve-plan'; version: number }
  | { kind: 'build-without-plan' }
  | { kind: 'finish' }
  | { kind: 'unverified' }
  | { kind: 'unmerged' }
  | { kind: 'drops-work' }
  | {
      kind: 'trust';
      taskId: string;
      scripts: ScriptChange[];
      verify: ItemCommand[];
      shared: SharedCommand[];
      fingerprints: string[];
    };

/** A command of the repository's shared settings: as it is in force, and as the file has it. */
export interface SharedCommand {
  key: SharedKey;
  before: string;
  after: string;
  fingerprint: string;
}

/** A script of `.ralph` as it was last trusted, and as it is now. Null where there is none. */
export interface ScriptChange {
  name: string;
  before: string | null;
  after: string | null;
}

export interface ItemCommand {
  itemId: string;
  title: string;
  command: string;
}

export interface Failure {
  message: string;
  question?: Question;
  /** The request itself was malformed. */
  invalid?: boolean;
  /** The flag of the setting that it is about. */
  flag?: string;
}

/** An expected "no", with a message that is fit to show. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly detail: Omit<Failure, 'message'> = {},
  ) {
    super(message);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** A handler for `catch` that gives `fallback` for a `Refusal`, and throws any other error. */
export const ifRefused =
  <T>(fallback: T) =>
  (error: unknown): T => {
    if (error instanceof Refusal) return fallback;
    throw error;
  };

export const questionOf = (error: unknown): Question | undefined =>
  error instanceof Refusal ? error.detail.question : undefined;

/** Errors lose all but their message between processes, so results travel tagged. */
export type Reply<T> = { ok: true; value: T } | { ok: false; error: Failure };

export const toFailure = (error: unknown): Failure => ({
  message: messageOf(error),
  ...(error instanceof Refusal ? error.detail : {}),
});

export function unwrap<T>(reply: Reply<T>): T {
  if (reply.ok) return reply.value;
  const { message, ...detail } = reply.error;
  throw new Refusal(message, detail);
}
