import type { ReactNode } from 'react';
import { useRequest } from '../state/use-request';
import { Notice } from '../ui/States';
import { WithCode } from '../ui/WithCode';

/** For settings that ask for the sandbox, if it does not work here. */
export function SandboxWarning(): ReactNode {
  const { data: problem } = useRequest('app.sandboxProblem', {});
  if (!problem) return null;
  return (
    <Notice tone="warning">
      <p className="text-xs wrap-anywhere">
        Tasks will stop until the sandbox works. <WithCode>{problem}</WithCode>
      </p>
    </Notice>
  );
}
