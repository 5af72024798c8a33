import clsx from 'clsx';
import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { MODIFIER } from '../state/api';
import { closeDialog } from '../state/view';
import { IconButton } from './Button';

const WIDTHS = { small: 'w-[460px]', medium: 'w-[640px]', large: 'w-[860px]', widest: 'w-[1400px]' };

/** A longer description may have to be scrolled, so the keyboard has to reach it. */
const LONG_CHARS = 300;

interface DialogProps {
  title: string;
  description?: ReactNode;
  size?: keyof typeof WIDTHS;
  /** Keeps one height, whatever it shows. */
  tall?: boolean;
  /** The children lay themselves out, to the edges. */
  flush?: boolean;
  footer?: ReactNode;
  /** Selects what gets the focus first. */
  focusOn?: string | undefined;
  onClose?(): void;
  /** What Ctrl+Enter does. */
  onSubmit?(): void;
  children?: ReactNode;
}

export const SUBMIT_KEYS = `${MODIFIER}+Enter`;

/** Focuses what had the focus before the dialog, unless something else has taken it since. */
function returnFocus(opener: Element | null): void {
  if (document.activeElement !== document.body) return;
  const isStillThere = opener?.isConnected && opener !== document.body;
  // A card that has changed column is a new element with the same id.
  const cardId = opener instanceof HTMLElement && opener.dataset.handle;
  const target = isStillThere ? opener : document.querySelector(cardId ? `[data-handle="${cardId}"]` : 'main');
  if (target instanceof HTMLElement) target.focus();
}

export function Dialog({
  title,
  description,
  size = 'medium',
  tall,
  flush,
  footer,
  focusOn = '[data-autofocus]',
  onClose = closeDialog,
  onSubmit,
  children,
}: DialogProps): ReactNode {
  // Dialogs open from menus, keys and notifications, so there is no trigger for Radix to return to.
  const [opener] = useState(() => document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-50 flex items-start justify-center bg-[#0007] px-6 py-[6vh]">
          <Radix.Content
            className={clsx(
              'floating flex max-h-full max-w-full flex-col outline-none',
              WIDTHS[size],
              tall && 'h-[760px]',
            )}
            {...(!description && { 'aria-describedby': undefined })}
            onOpenAutoFocus={(event) => {
              const wanted = (event.target as Element).querySelector<HTMLElement>(focusOn);
              if (wanted) event.preventDefault();
              wanted?.focus();
            }}
            onCloseAutoFocus={(event) => {
              event.preventDefault();
              returnFocus(opener);
            }}
            onPointerDownOutside={(event) =>
              (event.target as Element).closest('[data-sonner-toaster]') && event.preventDefault()
            }
            onKeyDownCapture={(event) => {
              if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey) || !onSubmit) return;
              event.preventDefault();
              event.stopPropagation();
              onSubmit();
            }}
          >
            <div className="border-b py-3 pr-12 pl-5">
              <Radix.Title className="line-clamp-2 text-[15px] font-semibold wrap-anywhere">{title}</Radix.Title>
              {description && (
                <Radix.Description
                  tabIndex={String(description).length > LONG_CHARS ? 0 : undefined}
                  className="text-muted mt-0.5 max-h-[30vh] overflow-y-auto wrap-anywhere whitespace-pre-line"
                >
                  {description}
                </Radix.Description>
              )}
            </div>
            {children && (
              <div className={clsx('flex min-h-0 flex-1 flex-col', !flush && 'gap-4 overflow-y-auto px-5 py-4')}>
                {children}
              </div>
            )}
            {footer && (
              <div className={clsx('flex items-center justify-end gap-2 px-5 py-3', children && 'border-t')}>
                {footer}
              </div>
            )}
            <div className="relative order-first h-0">
              <Radix.Close asChild>
                <IconButton label="Close" icon={X} className="absolute top-2.5 right-3" />
              </Radix.Close>
            </div>
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}
