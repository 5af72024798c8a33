import type { CheckOutcome } from '@shared/model/proof';
import { clip, code } from '@shared/text';

export const firstFailed = (outcomes: CheckOutcome[]): CheckOutcome | undefined =>
  outcomes.find(({ passed }) => !passed);

/** Its command, as a proof's summary names it. */
export const named = ({ command }: CheckOutcome): string => code(clip(command, 200));
