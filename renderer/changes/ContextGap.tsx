import { ChevronDown, ChevronsUpDown, ChevronUp, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { count } from '@shared/text';
import { attempt } from '../state/attempt';
import { Button } from '../ui/Button';

const LINES_A_STEP = 20;

interface ContextGapProps {
  /** From this line up to, but not including, that one. At the end of a file, how many there are is not known. */
  from: number;
  to: number | null;
  heading: string;
  show(from: number, to: number): Promise<void>;
}

/** Stands for unchanged lines, and offers to show them. */
export function ContextGap({ from, to, heading, show }: ContextGapProps): ReactNode {
  const more = (label: string, icon: LucideIcon, start: number, end: number): ReactNode => (
    <Button
      small
      look="quiet"
      icon={icon}
      className="font-sans font-normal"
      onClick={() => void attempt(() => show(start, end))}
    >
      {label}
    </Button>
  );
  const isShort = to !== null && to - from <= LINES_A_STEP;
  return (
    <div className="bg-well text-muted flex items-center gap-1 overflow-hidden px-1">
      {!isShort && from > 1 && more('More below', ChevronDown, from, from + LINES_A_STEP)}
      {!isShort && to !== null && more('More above', ChevronUp, to - LINES_A_STEP, to)}
      {to !== null && more(`Show ${count(to - from, 'line')}`, ChevronsUpDown, from, to)}
      <span className="truncate pl-2 font-mono">{heading}</span>
    </div>
  );
}
