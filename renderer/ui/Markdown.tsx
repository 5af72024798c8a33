import { Square, SquareCheck } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { openLink } from '../state/attempt';

/** Parsing takes seconds on huge or deeply nested text, which is shown as plain text instead. */
const MAX_CHARS = 200_000;
const DEEPLY_NESTED = /^(?:\s*(?:>|[-*+] )){40}|[[*_]{200}/m;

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

/** Markdown that an agent or a stranger may have written. HTML in it is shown as text, and it loads nothing. */
export const Markdown = memo(function Markdown({ children }: { children: string }): ReactNode {
  if (children.length > MAX_CHARS || DEEPLY_NESTED.test(children))
    return <pre className="font-mono text-xs whitespace-pre-wrap wrap-anywhere">{children}</pre>;
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={components}>
        {children}
      </ReactMarkdown>
    </div>
  );
});
