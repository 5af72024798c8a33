import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

const LOOKS = {
  primary: 'bg-solid text-white enabled:hover:brightness-110',
  plain: 'border border-edge bg-panel enabled:hover:bg-hover',
  danger: 'border border-edge bg-panel text-red enabled:hover:bg-red/10',
  quiet: 'text-muted enabled:hover:bg-hover enabled:hover:text-ink aria-pressed:bg-hover aria-pressed:text-ink',
};

interface ButtonProps extends ComponentProps<'button'> {
  look?: keyof typeof LOOKS;
  icon?: LucideIcon;
  small?: boolean;
}

export function Button(props: ButtonProps): ReactNode {
  const { look = 'plain', icon: Icon, small, className, children, onClick, ...rest } = props;
  const size = small ? 'h-6 min-w-6 text-xs' : 'h-7 min-w-7';
  const shape =
    'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap disabled:opacity-50';
  return (
    <button
      type="button"
      className={clsx(
        shape,
        size,
        children && (small ? 'px-2' : 'px-2.5'),
        LOOKS[look],
        look === 'primary' && 'outline-offset-1',
        className,
      )}
      // An action's button may have become another by the second half of a double click. Quiet ones may be repeated.
      onClick={(event) => (event.detail < 2 || look === 'quiet') && onClick?.(event)}
      {...rest}
    >
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

export const IconButton = ({ label, ...rest }: ButtonProps & { label: string }): ReactNode => (
  <Button look="quiet" aria-label={label} title={label} {...rest} />
);

/** For an action within a sentence. */
export const LinkButton = ({ className, ...props }: ComponentProps<'button'>): ReactNode => (
  <button type="button" className={clsx('text-accent underline', className)} {...props} />
);

interface SegmentsProps<T extends string> {
  label: string;
  value: T;
  options: Partial<Record<NoInfer<T>, string>>;
  onChange(value: NoInfer<T>): void;
}

/** A choice among a few views. */
export function Segments<T extends string>({ label, value, options, onChange }: SegmentsProps<T>): ReactNode {
  return (
    <div role="group" aria-label={label} className="flex shrink-0 gap-0.5 rounded-lg border p-px">
      {(Object.keys(options) as T[]).map((option) => (
        <Button key={option} small look="quiet" aria-pressed={option === value} onClick={() => onChange(option)}>
          {options[option]}
        </Button>
      ))}
    </div>
  );
}
