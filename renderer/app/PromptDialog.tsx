import type { ReactNode } from 'react';
import { TrustDialog } from '../settings/TrustDialog';
import { useStored } from '../state/stored';
import type { Prompt } from '../state/view';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';

export function PromptDialog({ prompt, answer }: { prompt: Prompt; answer(value: string | null): void }): ReactNode {
  const question = prompt.kind === 'text' ? prompt.title + prompt.message + (prompt.initial ?? '') : '';
  const [draft, setText] = useStored<string>(`draft:prompt:${question}`);
  const initial = prompt.kind === 'text' ? prompt.initial : undefined;
  const text = draft ?? initial ?? '';
  if (prompt.kind === 'trust') return <TrustDialog question={prompt} answer={answer} />;
  const wantsText = prompt.kind === 'text';
  const canSubmit = !wantsText || initial !== undefined || text.trim() !== '';
  function submit(): void {
    if (!canSubmit) return;
    setText(null);
    answer(text);
  }
  const footer = (
    <>
      <Button onClick={() => answer(null)}>Cancel</Button>
      <Button look={!wantsText && prompt.danger ? 'danger' : 'primary'} disabled={!canSubmit} onClick={submit}>
        {prompt.action}
      </Button>
    </>
  );
  return (
    <Dialog
      size="small"
      title={prompt.title}
      description={prompt.message}
      footer={footer}
      onClose={() => answer(null)}
      onSubmit={submit}
    >
      {wantsText && (
        <textarea
          aria-label={prompt.title}
          rows={4}
          className={`control ${initial === undefined ? '' : 'font-mono text-xs'}`}
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
      )}
    </Dialog>
  );
}
