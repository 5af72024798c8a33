import { useState, type ReactElement, type ReactNode } from 'react';
import { AGENT_KINDS, AGENT_NAMES } from '@shared/agents';
import type { Settings } from '@shared/model/settings';
import { messageOf } from '@shared/refusal';
import { formatField, isMultiline, parseField, type Field } from '@shared/setting-fields';
import { capitalised } from '@shared/text';
import { RUN_UNTIL_LABELS } from '@shared/words';
import { Labelled, Select } from '../ui/Form';
import { StepAgents } from './StepAgents';

const NAMES: Record<string, string> = {
  ...Object.fromEntries(AGENT_NAMES.map((name) => [name, AGENT_KINDS[name].label])),
  ...RUN_UNTIL_LABELS,
  xhigh: 'Extra high',
};

interface FieldRowProps {
  field: Field;
  value: unknown;
  /** Shown after the help, such as a way back to the project's value. */
  extra?: ReactNode;
  save(value: unknown): Promise<unknown>;
}

/** One setting. It is saved when it loses the focus, and an error is shown beside it. */
export function FieldRow({ field, value, extra, save }: FieldRowProps): ReactNode {
  const [typed, setTyped] = useState<string | null>(null);
  const [error, setError] = useState<string>();
  const saved = formatField(field, value);
  const text = typed ?? saved;

  async function commit(next: string): Promise<void> {
    setTyped(next);
    try {
      if (next !== saved) await save(parseField(field, isMultiline(field) ? next.split('\n') : [next]));
      setError(undefined);
      setTyped(null);
    } catch (problem) {
      setError(messageOf(problem).replaceAll(`${field.key}: `, ''));
    }
  }

  function control(): ReactElement<Record<string, unknown>> {
    if (typeof field.type !== 'string')
      return (
        <Select
          value={text}
          options={[...new Set([...field.type, saved])].map(
            (word) => [word, NAMES[word] ?? capitalised(word)] as const,
          )}
          onChange={(next) => void commit(next)}
        />
      );
    if (field.type === 'step-agents')
      return (
        <StepAgents
          label={field.label}
          value={parseField(field, text.split('\n')) as Settings['stepAgents']}
          onChange={(next) => void commit(formatField(field, next))}
        />
      );
    if (field.type === 'switch')
      return (
        <input
          type="checkbox"
          className="mt-1 size-4"
          checked={text === 'true'}
          onChange={(event) => void commit(String(event.target.checked))}
        />
      );
    const common = {
      value: text,
      onChange: (event: { target: { value: string } }) => setTyped(event.target.value),
      onBlur: () => void commit(text),
    };
    if (isMultiline(field))
      return (
        <textarea
          {...common}
          placeholder="One per line"
          className="control field-sizing-content min-h-12 resize-none font-mono text-xs"
        />
      );
    return (
      <input
        {...common}
        placeholder={field.auto && 'Auto'}
        className="control"
        onKeyDown={(event) => event.key === 'Enter' && void commit(text)}
      />
    );
  }

  return (
    <Labelled
      beside
      label={field.label}
      help={
        <>
          {field.help} {extra}
        </>
      }
      error={error}
    >
      {control()}
    </Labelled>
  );
}
