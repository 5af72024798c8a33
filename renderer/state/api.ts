import type { Bridge, DesktopRequest } from '@shared/bridge';
import { callOver } from '@shared/call';
import { unwrap } from '@shared/refusal';

declare global {
  interface Window {
    ralphboard: Bridge;
  }
}

export const call = callOver(window.ralphboard);

export const desktop = async (request: DesktopRequest): Promise<string | null> =>
  unwrap(await window.ralphboard.desktop(request));

export const MODIFIER = navigator.platform.startsWith('Mac') ? '⌘' : 'Ctrl';

/** Asks where a project's repository has moved to, and records that. Resolves with whether a folder was chosen. */
export async function locateProject(project: string): Promise<boolean> {
  const path = await desktop({ action: 'pickFolder' });
  if (path !== null) await call('project.set', { project, settings: {}, path });
  return path !== null;
}
