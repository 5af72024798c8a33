import type { ReactNode } from 'react';
import { call } from '../state/api';
import { loadOverview, useProject } from '../state/board';
import { useStored } from '../state/stored';
import { Offer } from '../ui/Offer';

/** Set once a project's user has been asked, here or when adding it. */
export const stackOfferKey = (projectId: string): string => `offered:stack:${projectId}`;

/** Shown on a card that waits for another. */
export function StackOffer({ projectId }: { projectId: string }): ReactNode {
  const project = useProject();
  const [wasOffered, setOffered] = useStored<true>(stackOfferKey(projectId));
  if (wasOffered || !project || project.settings.stack) return null;
  return (
    <Offer
      accept={() => call('project.set', { project: projectId, settings: { stack: true } }).then(loadOverview)}
      success="Cards now start from the verified branch of the one that they wait for"
      onAnswered={() => setOffered(true)}
    >
      This card waits for a merge. Have chains build on verified work instead, with no merge between?
    </Offer>
  );
}
