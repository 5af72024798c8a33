import { useEffect, useEffectEvent } from 'react';
import { useView } from '../state/view';

/** Single keys for the pane. They work while it has the focus or the whole window, and never while one is typing. */
export function usePaneKeys(keys: Record<string, (() => unknown) | undefined>): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const { dialog, prompt, isReviewing } = useView.getState();
    const target = event.target as Element;
    // AltGr, which types a bracket on many keyboards, may count as Ctrl and Alt together.
    const isChord = event.metaKey || (event.ctrlKey && !event.altKey);
    if (event.defaultPrevented || isChord || dialog || prompt) return;
    if (target.closest('input:not([type=checkbox]), textarea, select, .cm-editor, [role=menu], [role=dialog]')) return;
    const action = (isReviewing || target.closest('[data-pane]')) && keys[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    window.addEventListener('keydown', onKeyDown);
    return () => window.removeEventListener('keydown', onKeyDown);
  }, []);
}
