import { Square, SquareCheck } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import type { VerifyLine } from '@shared/model/plan';
import { openLink } from '../state/attempt';
import { Tag } from './States';

/** Parsing takes seconds on huge or deeply nested text, which is shown as plain text instead. */
const MAX_CHARS = 200_000;
const MAX_LINES = 3000;
const MAX_INLINE_MARKS = 10_000;
const DEEPLY_NESTED = /^(?:[ \t]*(?:>|(?:[-*+]|\d+[.)]) )){40}|[[*_]{200}/m;

const isTooMuch = (text: string): boolean =>
  text.length > MAX_CHARS ||
  text.split('\n', MAX_LINES + 1).length > MAX_LINES ||
  text.split(/[[\]*_~]/, MAX_INLINE_MARKS + 1).length > MAX_INLINE_MARKS ||
  DEEPLY_NESTED.test(text);

const components: Components = {
  a({ href = '', children }) {
    if (!/^https?:\/\//i.test(href)) return <span>{children}</span>;
    return (
      <a
        href={href}
        title={href}
        onClick={(event) => {
          event.preventDefault();
          openLink(href);
        }}
      >
        {children}
      </a>
    );
  },
  img: ({ alt }) => <span className="text-muted">[image{alt ? `: ${alt}` : ''}]</span>,
  input: ({ checked }) =>
    checked ? (
      <SquareCheck role="img" aria-label="Done" className="text-green" />
    ) : (
      <Square role="img" aria-label="Open" className="text-muted" />
    ),
};

interface MarkdownProps {
  children: string;
  /** For a plan, the commands that the app will run. They are marked. */
  verify?: VerifyLine[];
}

const marking = (verify: VerifyLine[]): Components => ({
  code: ({ node, children }) => (
    <>
      <code>{children}</code>
      {verify.some(
        ({ line, command }) => line === node?.position?.start.line && command === String(children).trim(),
      ) && <Tag className="text-accent ml-1.5 align-[1px]">Will be run</Tag>}
    </>
  ),
});

/** Markdown that an agent or a stranger may have written. HTML in it is shown as text, and it loads nothing. */
export const Markdown = memo(function Markdown({ children, verify }: MarkdownProps): ReactNode {
  if (isTooMuch(children)) return <pre className="font-mono text-xs whitespace-pre-wrap wrap-anywhere">{children}</pre>;
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={{ ...components, ...(verify && marking(verify)) }}>
        {children}
      </ReactMarkdown>
    </div>
  );
});
