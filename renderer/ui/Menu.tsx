import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactNode } from 'react';
import { afterClose } from './after-close';

export interface Action {
  label: string;
  icon?: LucideIcon;
  danger?: boolean;
  run(): unknown;
}

interface MenuProps {
  /** Groups of actions, worked out only when the menu opens. */
  groups(): Action[][];
  align?: 'start' | 'end';
  open?: boolean;
  onOpenChange?(open: boolean): void;
  children: ReactNode;
}

function Entries({ groups }: Pick<MenuProps, 'groups'>): ReactNode {
  return groups()
    .filter((group) => group.length > 0)
    .map((group, groupIndex) => (
      <DropdownMenu.Group key={groupIndex} className="p-1 not-first:border-t">
        {group.map(({ label, icon: Icon, danger, run }, index) => (
          <DropdownMenu.Item
            key={index}
            onSelect={() => afterClose(run)}
            className={clsx(
              'data-highlighted:bg-hover flex h-7 cursor-default items-center gap-2 rounded px-2 outline-none',
              danger && 'text-red',
            )}
          >
            {Icon ? <Icon aria-hidden className={danger ? '' : 'text-muted'} /> : <span className="w-3.5 shrink-0" />}
            <span className="truncate">{label}</span>
          </DropdownMenu.Item>
        ))}
      </DropdownMenu.Group>
    ));
}

export function Menu({ groups, align = 'end', children, ...state }: MenuProps): ReactNode {
  return (
    <DropdownMenu.Root modal={false} {...state}>
      <DropdownMenu.Trigger asChild>{children}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align={align}
          sideOffset={4}
          collisionPadding={8}
          className="floating max-h-(--radix-popper-available-height) max-w-80 min-w-48 overflow-y-auto outline-none"
        >
          <Entries groups={groups} />
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}
