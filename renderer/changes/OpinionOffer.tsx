import type { ReactNode } from 'react';
import { call } from '../state/api';
import { useAttempt } from '../state/attempt';
import { loadOverview, useProject } from '../state/board';
import { useStored } from '../state/stored';
import { Button } from '../ui/Button';
import { Notice } from '../ui/States';

/** Set once a project's user has been asked, here or when adding it. */
export const offerKey = (projectId: string): string => `offered:second-opinion:${projectId}`;

/** A second opinion starts further agents, so a project has it only once somebody has said yes. */
export function OpinionOffer({ projectId }: { projectId: string }): ReactNode {
  const project = useProject();
  const [wasOffered, setOffered] = useStored<true>(offerKey(projectId));
  const [isBusy, run] = useAttempt();
  if (wasOffered || !project || project.settings.secondOpinion) return null;
  const accept = async (): Promise<void> => {
    await call('project.set', { project: projectId, settings: { secondOpinion: true } });
    setOffered(true);
    await loadOverview();
  };
  return (
    <Notice>
      <div className="flex items-center gap-2 text-xs">
        <p className="mr-auto">
          Some fakes show only to a reader. Have a fresh agent read this project's finished work?
        </p>
        <Button
          small
          disabled={isBusy}
          onClick={() => void run(accept, 'Work that finishes from now on gets a second opinion')}
        >
          Turn it on
        </Button>
        <Button small look="quiet" onClick={() => setOffered(true)}>
          No thanks
        </Button>
      </div>
    </Notice>
  );
}
