import type { ReactNode } from 'react';
import { attempt } from '../state/attempt';
import { LinkButton } from '../ui/Button';

/** Beside a limit whose setting is not the cap in force. Choosing the setting again ends what Retry granted. */
export function Raised({ to, chooseAgain }: { to: string; chooseAgain(): Promise<unknown> }): ReactNode {
  return (
    <span className="text-ink block">
      Retry has raised it to {to}. <LinkButton onClick={() => void attempt(chooseAgain)}>Take that back</LinkButton>
    </span>
  );
}
