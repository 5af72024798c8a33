import clsx from 'clsx';
import { CircleAlert, LoaderCircle, type LucideIcon } from 'lucide-react';
import { Component, Suspense, type ReactNode } from 'react';
import { messageOf } from '@shared/refusal';
import type { Loaded } from '../state/use-request';
import { Button } from './Button';

export function Empty({
  icon: Icon,
  title,
  children,
  action,
}: {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
  action?: ReactNode;
}): ReactNode {
  return (
    <div className="m-auto flex max-w-sm flex-col items-center gap-1 p-8 text-center">
      <Icon aria-hidden className="text-muted mb-2 size-6!" strokeWidth={1.5} />
      <p className="font-medium">{title}</p>
      {children && <p className="text-muted wrap-anywhere">{children}</p>}
      {action && <div className="mt-3">{action}</div>}
    </div>
  );
}

export const Loading = (): ReactNode => (
  <div role="status" className="text-muted m-auto flex items-center gap-2 p-8">
    <LoaderCircle aria-hidden className="animate-spin" /> Loading…
  </div>
);

export const Failed = ({ message, retry }: { message: string; retry(): void }): ReactNode => (
  <div role="alert" className="m-auto">
    <Empty icon={CircleAlert} title="This could not be loaded" action={<Button onClick={retry}>Retry</Button>}>
      {message}
    </Empty>
  </div>
);

/** Shows a request's result, or that it is loading, or why it failed. */
export function Await<T>({ request, children }: { request: Loaded<T>; children(data: T): ReactNode }): ReactNode {
  if (request.error !== undefined) return <Failed message={request.error} retry={request.reload} />;
  return request.data === undefined ? <Loading /> : children(request.data);
}

/** Keeps a failure to load or draw one part of the window from taking the rest with it. */
export class Boundary extends Component<{ children: ReactNode; fallback?: ReactNode }, { message: string | null }> {
  override state: { message: string | null } = { message: null };

  static getDerivedStateFromError = (error: unknown): { message: string } => ({ message: messageOf(error) });

  override render(): ReactNode {
    const { children, fallback = <Loading /> } = this.props;
    const { message } = this.state;
    return message === null ? (
      <Suspense fallback={fallback}>{children}</Suspense>
    ) : (
      <Failed message={message} retry={() => this.setState({ message: null })} />
    );
  }
}

const TONES = {
  info: 'border-line bg-well',
  warning: 'border-orange/30 bg-orange/8',
  danger: 'border-red/30 bg-red/8',
};

export const Notice = ({ tone = 'info', children }: { tone?: keyof typeof TONES; children: ReactNode }): ReactNode => (
  <div className={clsx('flex flex-col gap-2 rounded-lg border px-3 py-2.5 wrap-anywhere', TONES[tone])}>{children}</div>
);

export const Tag = ({
  children,
  className,
  title,
}: {
  children: ReactNode;
  className?: string;
  title?: string;
}): ReactNode => (
  <span
    title={title}
    className={clsx(
      'inline-flex h-[18px] max-w-full shrink-0 items-center gap-1 rounded border px-1 text-[11px] whitespace-nowrap [&_svg]:size-3!',
      className ?? 'text-muted',
    )}
  >
    {children}
  </span>
);

export const Keys = ({ children }: { children: ReactNode }): ReactNode => (
  <kbd className="text-muted rounded border px-1 font-sans text-[11px]">{children}</kbd>
);

export const Code = ({ label, children }: { label: string; children: ReactNode }): ReactNode => (
  <pre
    tabIndex={0}
    role="region"
    aria-label={label}
    className="bg-well min-h-0 overflow-auto rounded-md border p-3 font-mono text-xs whitespace-pre-wrap wrap-anywhere"
  >
    {children}
  </pre>
);
