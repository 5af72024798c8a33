import { z } from 'zod';
import { WORKFLOW_STEPS } from '../steps';
import { ESTIMATES } from '../words';

export const itemSchema = z.object({
  id: z.string(),
  title: z.string(),
  status: z.enum(['pending', 'in_progress', 'complete', 'blocked', 'needs_human_review', 'redo', 'skipped']),
  body: z.string(),
  dependsOn: z.array(z.string()),
  /** Lower goes first. */
  priority: z.number(),
  parallel: z.boolean(),
  kind: z.enum(['code', 'verify', 'investigation', 'design']),
  needsHuman: z.boolean(),
  /** A shell command that proves the item. */
  verify: z.string().nullable(),
  /** The item whose failure this one repairs. */
  fixOf: z.string().nullable(),
  /** Its list says that it need not be built. */
  optional: z.boolean().optional(),

  /** A person has skipped it or marked it as done. */
  isSettledByPerson: z.boolean().optional(),
  /** Its file or plan no longer lists it. */
  isDropped: z.boolean().optional(),
  /** The command that a person has replaced. */
  verifyWas: z.string().nullable().optional(),
  /** What a person has asked of it. Every agent is told, until it is done. */
  notes: z.array(z.string()).optional(),

  /** What happens to it next; null until work begins. */
  step: z.enum(WORKFLOW_STEPS).nullable(),
  /** Whether it is being worked on in a worktree of its own. */
  isolated: z.boolean(),
  /** Failed attempts or review cycles since it last began. */
  attempts: z.number(),
  /** Fix items made for it. */
  fixes: z.number(),
  feedback: z.string().nullable(),
  /** Which step sent it back last. */
  sentBackBy: z.enum(['check', 'review']).optional(),
  /** The architect's approach, or the research findings. */
  approach: z.string().nullable(),
  summary: z.string().nullable(),
  /** The ranges of commits, `from..to`, that it added to the task's branch. */
  commits: z.array(z.tuple([z.string(), z.string()])),
  /** It has been run, and no run changed a file. */
  changedNothing: z.boolean().optional(),
  /** The commit with which its work became part of the task's branch. */
  mergedAt: z.string().nullable(),
  costUsd: z.number(),

  /** For the parts of a split card: its size, and the larger part that it was split from. */
  estimate: z.enum(ESTIMATES).nullable(),
  partOf: z.string().nullable(),
  /** The step of the approved plan that it builds. */
  planned: z.object({ title: z.string(), text: z.string() }).optional(),
});

/** One unit of a task list, PRD or split card, with how far its work has come. */
export type Item = z.infer<typeof itemSchema>;
export type ItemStatus = Item['status'];

export const itemSummarySchema = itemSchema.pick({ id: true, title: true, status: true });

/** What every item has, also one of a plan. */
export type ItemSummary = z.infer<typeof itemSummarySchema>;
