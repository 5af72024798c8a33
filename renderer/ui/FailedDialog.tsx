import type { ReactNode } from 'react';
import type { Loaded } from '../state/use-request';
import { Dialog } from './Dialog';
import { Failed } from './States';

/** Takes the place of a dialog whose contents could not be read. It shows nothing while they are loading. */
export function FailedDialog({ title, request }: { title: string; request: Loaded<unknown> }): ReactNode {
  if (request.error === undefined) return null;
  return (
    <Dialog title={title}>
      <Failed message={request.error} retry={request.reload} />
    </Dialog>
  );
}
