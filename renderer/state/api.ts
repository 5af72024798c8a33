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
