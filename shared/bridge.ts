import type { Reply } from './refusal';
import type { AppEvent } from './views';

/** What the window may ask of the desktop around it. */
export type DesktopRequest =
  | { action: 'pickFolder' }
  | { action: 'pickDestination' }
  | { action: 'pickFile' }
  | { action: 'openLink'; url: string }
  | { action: 'openWorktree'; id: string; in: 'editor' | 'files' }
  | { action: 'copy'; text: string }
  /** Writes the page's local storage to disk now, so that a draft outlives a crash. */
  | { action: 'flush' }
  | { action: 'ready' };

export const UI_COMMANDS = [
  'new-task',
  'add-project',
  'import',
  'settings',
  'palette',
  'search',
  'needs-you',
  'review',
  'report',
  'trash',
  'shortcuts',
  'diagnostics',
] as const;
export type UiCommand = (typeof UI_COMMANDS)[number];

export type WindowEvent =
  | AppEvent
  | { type: 'command'; command: UiCommand }
  | { type: 'reveal'; projectId: string; taskId: string; plan: boolean };

export const CHANNELS = { request: 'request', desktop: 'desktop', events: 'events' } as const;

/** All that the preload script gives the page, as `window.ralphboard`. */
export interface Bridge {
  request(method: string, params: unknown): Promise<Reply<unknown>>;
  desktop(request: DesktopRequest): Promise<Reply<string | null>>;
  onEvents(listener: (events: WindowEvent[]) => void): void;
  /** The path of a file that the user dropped on the window. */
  pathOf(file: unknown): string;
}
