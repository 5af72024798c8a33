import type { ReactNode } from 'react';
import type { TakenBack } from '@shared/model/task';
import { Notice } from '../ui/States';

/** The app cannot tell a person's edit from one by the planner, reviewer or check that was running at the time. */
export function TakenBackNotice({ takenBack: { files, ref } }: { takenBack: TakenBack }): ReactNode {
  return (
    <Notice>
      <p className="text-xs wrap-anywhere">
        The changes to {files} are not part of the work, since they were made during a step that only reads. To have a
        file again, run this in the worktree:
      </p>
      <code className="font-mono text-[11px] wrap-anywhere select-all">git restore --source {ref} FILE</code>
    </Notice>
  );
}
