import { Tabs } from 'radix-ui';
import type { ReactNode } from 'react';
import { closeDialog } from '../state/view';
import { Dialog } from '../ui/Dialog';

/** A dialog of settings, with its sections down the side. */
export function Sections({
  title,
  description,
  sections,
}: {
  title: string;
  description: string;
  sections: Record<string, ReactNode>;
}): ReactNode {
  function close(): void {
    // A field saves when it loses the focus, which closing the dialog would not make it do.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    closeDialog();
  }
  return (
    <Dialog size="large" tall flush title={title} description={description} onClose={close}>
      <Tabs.Root orientation="vertical" defaultValue={Object.keys(sections)[0]} className="flex min-h-0 flex-1">
        <Tabs.List aria-label="Sections" className="flex w-40 shrink-0 flex-col gap-0.5 border-r p-2">
          {Object.keys(sections).map((name) => (
            <Tabs.Trigger
              key={name}
              value={name}
              className="text-muted hover:bg-hover aria-selected:bg-hover aria-selected:text-ink rounded-md px-3 py-1 text-left font-medium"
            >
              {name}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {Object.entries(sections).map(([name, content]) => (
          <Tabs.Content key={name} value={name} className="flex min-w-0 flex-1 flex-col gap-4 overflow-y-auto p-5">
            {content}
          </Tabs.Content>
        ))}
      </Tabs.Root>
    </Dialog>
  );
}
