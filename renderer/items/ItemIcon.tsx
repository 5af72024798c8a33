import {
  Circle,
  CircleCheck,
  CircleDot,
  CircleMinus,
  CircleSlash,
  Eye,
  RotateCcw,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { ItemStatus } from '@shared/model/item';

export const ITEM_STATES: Record<ItemStatus, { icon: LucideIcon; colour: string; label: string }> = {
  pending: { icon: Circle, colour: 'text-muted', label: 'Pending' },
  in_progress: { icon: CircleDot, colour: 'text-blue', label: 'In progress' },
  complete: { icon: CircleCheck, colour: 'text-green', label: 'Complete' },
  blocked: { icon: CircleSlash, colour: 'text-red', label: 'Blocked' },
  needs_human_review: { icon: Eye, colour: 'text-orange', label: 'Needs your review' },
  redo: { icon: RotateCcw, colour: 'text-purple', label: 'To redo' },
  skipped: { icon: CircleMinus, colour: 'text-muted', label: 'Skipped' },
};

export function ItemIcon({ status }: { status: ItemStatus }): ReactNode {
  const { icon: Icon, colour, label } = ITEM_STATES[status];
  return <Icon role="img" aria-label={label} className={colour} />;
}
