import type { ReactNode } from 'react';
import { RUN_UNTIL, RUN_UNTIL_LABELS, type RunUntil } from '@shared/words';
import { Labelled, Select } from '../ui/Form';

const MEANINGS: Record<RunUntil, string> = {
  plan: 'A plan waits for your approval.',
  verified: 'An agent approves the plan. The work waits in Review.',
  pr: 'An agent approves the plan. A pull request is opened and followed.',
  merged: 'An agent approves the plan. Work with no doubt is merged.',
};

interface RunUntilProps {
  /** Null leaves it to another setting, for which `otherwise` is the name. */
  value: RunUntil | null;
  otherwise?: string;
  isExplained?: boolean;
  onChange(value: RunUntil | null): void;
}

export function RunUntilChoice({ value, otherwise, isExplained, onChange }: RunUntilProps): ReactNode {
  const options = RUN_UNTIL.map((each) => [each, RUN_UNTIL_LABELS[each]] as const);
  return (
    <Labelled label="Run until" help={isExplained && value && MEANINGS[value]}>
      <Select<RunUntil | ''>
        value={value ?? ''}
        options={otherwise ? [['', otherwise], ...options] : options}
        onChange={(next) => onChange(next || null)}
      />
    </Labelled>
  );
}
