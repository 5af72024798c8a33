import type { ReactNode } from 'react';
import { capitalised } from '@shared/text';
import { PERMISSIONS, type Permissions } from '@shared/words';
import { Choice } from '../ui/Form';
import { WithCode } from '../ui/WithCode';

const MEANINGS: Record<Permissions, string> = {
  sandbox: 'Any command, kept to the worktree and away from your keys.',
  guarded: "Edits, the project's toolchain and local git. It asks for the rest.",
  full: 'Any command, and anything that you can do.',
};

interface PermissionChoiceProps {
  value: Permissions;
  /** Guarded mode cannot hold a command of the user's own. */
  isCustom: boolean;
  sandboxProblem: string | null;
  onChange(value: Permissions): void;
}

export function PermissionChoice({ value, isCustom, sandboxProblem, onChange }: PermissionChoiceProps): ReactNode {
  const shown = isCustom && value === 'guarded' ? 'full' : value;
  return (
    <div className="flex flex-col gap-2">
      <div role="radiogroup" aria-label="Permissions" className="grid grid-cols-3 gap-4">
        {PERMISSIONS.filter((each) => !isCustom || each !== 'guarded').map((each) => (
          <Choice
            key={each}
            group="permissions"
            label={capitalised(each)}
            checked={shown === each}
            disabled={each === 'sandbox' && sandboxProblem !== null}
            onChange={() => onChange(each)}
          >
            {MEANINGS[each]}
          </Choice>
        ))}
      </div>
      {sandboxProblem && (
        <p className="text-muted text-xs wrap-anywhere">
          <WithCode>{sandboxProblem}</WithCode>
        </p>
      )}
    </div>
  );
}
