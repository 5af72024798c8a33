import { call } from '../state/api';

/** A file's text in one version. Null if it is too large, or git no longer has it. */
export async function blobText(id: string, blob: string): Promise<string | null> {
  const content = blob ? await call('changes.blob', { id, blob }) : null;
  return content === null
    ? null
    : new TextDecoder().decode(Uint8Array.from(atob(content), (byte) => byte.charCodeAt(0)));
}
