import { MessageSquareText } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { AGENT_STEPS, type AgentStep } from '@shared/steps';
import { useCard } from '../state/board';
import { useRequest } from '../state/use-request';
import { Labelled, Select } from '../ui/Form';
import { Await, Code, Empty } from '../ui/States';

export function PromptPreview({ id }: { id: string | undefined }): ReactNode {
  const [step, setStep] = useState<AgentStep>('plan');
  const card = useCard(id ?? '');
  const prompt = useRequest('task.prompt', id ? { id, step } : null);
  if (!card) return <Empty icon={MessageSquareText} title="Add a task to see its prompts" />;
  return (
    <>
      <Labelled
        beside
        label="Step"
        help={`Exactly what an agent would get now for “${card.title}”. A file in .ralphboard/prompts/ replaces the opening instructions.`}
      >
        <Select value={step} options={AGENT_STEPS} onChange={setStep} />
      </Labelled>
      <Await request={prompt}>{(text) => <Code label="Prompt">{text}</Code>}</Await>
    </>
  );
}
