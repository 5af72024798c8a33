import { useState } from 'react';
import { toast } from 'sonner';
import { messageOf, questionOf } from '@shared/refusal';
import { call, desktop } from './api';
import { useBoard } from './board';
import { writeStored } from './stored';
import { ask, draftKeyOf, type Prompt } from './view';

/**
 * Does what the user asked for, first asking for trust if the engine wants it, and reports how it went.
 * Resolves with whether it was done. `work` resolves with false to say that the user backed out.
 */
export async function attempt(
  work: () => Promise<unknown>,
  success?: string,
  projectId = useBoard.getState().projectId,
): Promise<boolean> {
  try {
    if ((await work()) === false) return false;
    if (success) toast.success(success);
    return true;
  } catch (error) {
    const question = questionOf(error);
    if (question?.kind !== 'trust' || !projectId) {
      toast.error(messageOf(error));
      return false;
    }
    const answer = await ask({ ...question, projectId });
    if (answer === null) return false;
    const { fingerprints } = question;
    const again = async (): Promise<unknown> => {
      if (answer === 'trust') await call('project.trust', { project: projectId, fingerprints });
      return work();
    };
    return attempt(again, success, projectId);
  }
}

/**
 * An action that asks first, and is attempted with the answer unless the user backs out. What they have written is
 * kept until it has been taken.
 */
export const asking =
  (
    prompt: Prompt,
    send: (answer: string, draftKey: string) => Promise<unknown>,
    success?: string,
    projectId?: string,
  ) =>
  async (): Promise<void> => {
    const draftKey = prompt.kind === 'text' ? draftKeyOf(prompt) : '';
    const answer = await ask(prompt);
    const isDone = answer !== null && (await attempt(() => send(answer, draftKey), success, projectId));
    if (isDone && draftKey) writeStored(draftKey, null);
  };

/**
 * Makes a request, and if it is refused for want of a yes, asks for that and makes it again.
 * Resolves with whether it was carried out.
 */
export async function confirming(
  request: (confirmed?: true) => Promise<unknown>,
  promptFor: (reason: string) => { title: string; message: string; action: string },
): Promise<boolean> {
  try {
    await request();
  } catch (error) {
    if (!questionOf(error)) throw error;
    if ((await ask({ kind: 'confirm', danger: true, ...promptFor(messageOf(error)) })) === null) return false;
    await request(true);
  }
  return true;
}

/** `attempt`, with a flag for disabling buttons while it is under way. */
export function useAttempt(): [isBusy: boolean, run: typeof attempt] {
  const [isBusy, setBusy] = useState(false);
  const run: typeof attempt = (...args) => {
    setBusy(true);
    return attempt(...args).finally(() => setBusy(false));
  };
  return [isBusy, run];
}

export const openLink = (url: string): void => void attempt(() => desktop({ action: 'openLink', url }));
