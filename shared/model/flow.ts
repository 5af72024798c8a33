import { z } from 'zod';
import { AGENT_STEPS } from '../steps';
import { SIGNOFFS } from '../words';
import { itemSchema } from './item';
import { settingsSchema } from './settings';

/** An imported PRD or task list. */
const source = z.object({
  /** Its place in the worktree, and in the repository unless it comes from outside. */
  path: z.string(),
  name: z.string(),
  format: z.string(),
  /** The version that the items were last read from. */
  text: z.string(),
  /** The whole path of a file outside the repository. */
  outside: z.string().optional(),
  /** The branch that it was imported from. Absent, that is the base. */
  branch: z.string().optional(),
  /** Which list of a Task Master file. */
  tag: z.string().optional(),
  skipsOptional: z.boolean().optional(),
  /** While `text` is an edit that was made in the worktree: the user's own file, as it was last seen. */
  beforeEdit: z.string().optional(),
});
export type Source = z.infer<typeof source>;

const loopFlow = z.object({
  name: z.literal(['ralph', 'quick']),
  /** The repository's loop.sh was chosen to stand in for the agent when the work began. */
  usesLoopScript: z.boolean(),
});

const taskListFlow = z.object({ name: z.literal('tasks'), source, items: z.array(itemSchema) });

const prdFlow = z.object({
  name: z.literal('prd'),
  source,
  items: z.array(itemSchema),
  /** The furthest signoff that a person has given. */
  signedOff: z.enum(SIGNOFFS).nullable(),
});

/** How the latest `pipeline` command asked for the card to be driven. */
const pipelineRun = z.object({
  only: z.array(z.enum([...AGENT_STEPS, 'merge'])).nullable(),
  /** Its flags. Each holds until such a command or Start next sets the card going, or that setting is chosen again. */
  settings: settingsSchema.partial(),
  maxPasses: z.number(),
  passes: z.number(),
});
export type PipelineRun = z.infer<typeof pipelineRun>;

const pipelineFlow = z.object({
  name: z.literal('pipeline'),
  /** The parts that the card was split into. Empty while it is whole. */
  items: z.array(itemSchema),
  /** Parts that have themselves been split. */
  splitItems: z.array(itemSchema),
  badAnswers: z.number(),
  run: pipelineRun.nullable(),
});
export type PipelineFlow = z.infer<typeof pipelineFlow>;

export const flowSchema = z.discriminatedUnion('name', [loopFlow, taskListFlow, prdFlow, pipelineFlow]);

/** A task's workflow, with the data that only that workflow needs. */
export type Flow = z.infer<typeof flowSchema>;
