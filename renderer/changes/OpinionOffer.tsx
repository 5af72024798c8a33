import type { ReactNode } from 'react';
import { call } from '../state/api';
import { loadOverview, useProject } from '../state/board';
import { useStored } from '../state/stored';
import { Offer } from '../ui/Offer';

/** Set once a project's user has been asked, here or when adding it. */
export const offerKey = (projectId: string): string => `offered:second-opinion:${projectId}`;

/** A second opinion starts further agents, so a project has it only once somebody has said yes. */
export function OpinionOffer({ projectId }: { projectId: string }): ReactNode {
  const project = useProject();
  const [wasOffered, setOffered] = useStored<true>(offerKey(projectId));
  if (wasOffered || !project || project.settings.secondOpinion) return null;
  return (
    <Offer
      accept={() => call('project.set', { project: projectId, settings: { secondOpinion: true } }).then(loadOverview)}
      success="Work that finishes from now on gets a second opinion"
      onAnswered={() => setOffered(true)}
    >
      Some fakes show only to a reader. Have a fresh agent read this project's finished work?
    </Offer>
  );
}
