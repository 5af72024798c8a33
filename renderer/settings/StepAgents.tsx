import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { AGENT_KINDS, AGENTS, type AgentName } from '@shared/agents';
import type { Settings } from '@shared/model/settings';
import { AGENT_STEPS, type AgentStep } from '@shared/steps';
import { capitalised } from '@shared/text';
import { IconButton } from '../ui/Button';
import { Select } from '../ui/Form';

interface StepAgentsProps {
  id?: string;
  label: string;
  value: Settings['stepAgents'];
  onChange(value: Settings['stepAgents']): void;
}

const nameOf = (step: AgentStep): string => capitalised(step.replace('-', ' '));

/** A row for each step that has an agent or a model of its own. */
export function StepAgents({ id, label, value, onChange }: StepAgentsProps): ReactNode {
  const free = AGENT_STEPS.filter((step) => !value[step]);

  function row(step: AgentStep): ReactNode {
    const { [step]: chosen, ...others } = value;
    if (!chosen) return null;
    return (
      <div key={step} className="grid grid-cols-[72px_1fr_1fr_auto] items-center gap-1.5">
        <span className="text-xs">{nameOf(step)}</span>
        <Select<AgentName>
          aria-label={`Agent for ${step}`}
          value={chosen.agent}
          options={AGENTS.map((name) => [name, AGENT_KINDS[name].label] as const)}
          onChange={(agent) => onChange({ ...value, [step]: { ...chosen, agent } })}
        />
        <input
          aria-label={`Model for ${step}`}
          placeholder="Default model"
          className="control"
          defaultValue={chosen.model}
          onBlur={({ target }) => onChange({ ...value, [step]: { ...chosen, model: target.value.trim() } })}
          onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
        />
        <IconButton small label={`Use the main agent for ${step}`} icon={X} onClick={() => onChange(others)} />
      </div>
    );
  }

  return (
    <div className="flex w-full flex-col gap-1.5">
      {AGENT_STEPS.map(row)}
      <Select<AgentStep | ''>
        id={id}
        aria-label={label}
        value=""
        options={[['', 'Add a step…'], ...free.map((step) => [step, nameOf(step)] as const)]}
        onChange={(step) => step && onChange({ ...value, [step]: { agent: 'claude', model: '' } })}
      />
    </div>
  );
}
