import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { markdownKeymap, markdownLanguage } from '@codemirror/lang-markdown';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { EditorView, keymap, placeholder as placeholderText } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { useEffect, useEffectEvent, useRef, type ReactNode } from 'react';

const highlighting = HighlightStyle.define([
  { tag: [tags.heading, tags.strong], fontWeight: '600' },
  { tag: tags.emphasis, fontStyle: 'italic' },
  { tag: tags.monospace, fontFamily: 'var(--font-mono)', fontSize: '12px', color: 'var(--color-purple)' },
  { tag: [tags.link, tags.url], color: 'var(--color-accent)' },
  { tag: [tags.processingInstruction, tags.quote, tags.atom], color: 'var(--color-muted)' },
]);

const theme = EditorView.theme({
  '&': { height: '100%' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'inherit', lineHeight: '1.65' },
  '.cm-content': { padding: '8px 4px', caretColor: 'var(--color-ink) !important' },
  '.cm-placeholder': { color: 'var(--color-muted)' },
});

interface EditorProps {
  label: string;
  /** What it starts with. From then on the editor holds the text. */
  initial: string;
  placeholder?: string;
  autoFocus?: boolean;
  onChange(text: string): void;
}

export function MarkdownEditor({ label, initial, placeholder = '', autoFocus, onChange }: EditorProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const report = useEffectEvent(onChange);
  const create = useEffectEvent((parent: HTMLElement) => {
    const view = new EditorView({
      parent,
      doc: initial,
      extensions: [
        history(),
        keymap.of([...markdownKeymap, ...defaultKeymap, ...historyKeymap]),
        markdownLanguage,
        syntaxHighlighting(highlighting),
        theme,
        placeholderText(placeholder),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
        EditorView.updateListener.of((update) => update.docChanged && report(update.state.doc.toString())),
      ],
    });
    if (autoFocus) view.focus();
    return view;
  });
  useEffect(() => {
    const view = host.current && create(host.current);
    return () => view?.destroy();
  }, []);
  return (
    <div
      ref={host}
      className="border-edge bg-panel focus-within:border-accent min-h-32 flex-1 basis-0 overflow-hidden rounded-md border"
    />
  );
}
