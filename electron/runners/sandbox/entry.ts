import type { Program } from '../platforms/types';

/** What the first process in a sandbox is to do. It is passed in a variable, where `pkill -f` does not look. */
export interface Entry {
  program: Program;
  /** The program itself runs on Electron's Node. */
  runsAsNode: boolean;
  /** Ports of this machine that are to answer inside. */
  ports: number[];
  /** The port inside that is to answer outside. */
  serves: number | undefined;
  isInteractive: boolean | undefined;
}

export const ENTRY_VARIABLE = 'RALPHBOARD_SANDBOX_ENTRY';

/** The way out of a sandbox, as it is seen from inside. */
export const PROXY_SOCKET = '/run/ralphboard/proxy';

/** Where the sandbox waits for connections from outside. */
export const INBOUND_SOCKET = '/run/ralphboard/inbound';
