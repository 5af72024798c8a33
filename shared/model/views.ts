import { z } from 'zod';
import { AGENT_NAMES } from '../agents';
import { cardSchema } from './card';
import { failureSchema, sharedCommandSchema } from './failure';
import { idSchema, logIdSchema } from './id';
import { itemSchema } from './item';
import { planVersionSchema, verifyLineSchema } from './plan';
import { runSchema } from './run';
import { projectSchema, settingsSchema, shownPreferencesSchema } from './settings';
import { taskJsonSchema } from './task-json';
import { taskViewSchema } from './task-view';

export const todaySchema = z.object({ spentToday: z.number(), dailyCap: z.number() });
/** What all tasks together have spent today, and the cap in force. 0 is no cap. */
export type Today = z.infer<typeof todaySchema>;

export const previewSchema = z.object({
  taskId: idSchema,
  status: z.enum(['starting', 'ready', 'ended']),
  /** As the machine that runs it sees it. */
  url: z.string().regex(/^http:\/\/localhost:\d{1,5}$/),
  command: z.string(),
  /** Its log is read like that of a run. */
  runId: logIdSchema,
  startedAt: z.number(),
  /** Why it has ended, unless a person stopped it. */
  reason: z.string().nullable(),
});
/** The project's preview command, running in one task's worktree. */
export type Preview = z.infer<typeof previewSchema>;

export const overviewSchema = todaySchema.extend({
  projects: z.array(projectSchema.extend({ id: idSchema })),
  preferences: shownPreferencesSchema,
  /** Cards of every project that are at work or need a person. */
  notable: z.array(cardSchema),
  previews: z.array(previewSchema),
});
export type Overview = z.infer<typeof overviewSchema>;

export const sharedViewSchema = z.object({
  /** Null if there is no such file, or it cannot be read. */
  values: settingsSchema.partial().nullable(),
  problem: z.string().nullable(),
  /** Keys that the file has, and may not set. */
  ignored: z.array(z.string()),
  untrusted: z.array(sharedCommandSchema),
});
/** What a repository's `.ralphboard/settings.json` has to say just now. */
export type SharedView = z.infer<typeof sharedViewSchema>;

export const agentStatusSchema = z.object({
  name: z.enum(AGENT_NAMES),
  label: z.string(),
  path: z.string().nullable(),
  login: z.enum(['subscription', 'key', 'none', 'unknown']),
  reportsCost: z.boolean(),
  installHint: z.string(),
  loginHint: z.string(),
});
export type AgentStatus = z.infer<typeof agentStatusSchema>;

export const detectionSchema = z.object({
  path: z.string(),
  name: z.string(),
  branches: z.array(z.string()),
  agents: z.array(agentStatusSchema),
  proposed: settingsSchema.pick({
    base: true,
    agent: true,
    permissions: true,
    setup: true,
    checks: true,
    run: true,
    copyFiles: true,
    folder: true,
  }),
  shared: sharedViewSchema.omit({ untrusted: true }),
  hasOwnLoop: z.boolean(),
  /** Null if the sandbox works here. */
  sandboxProblem: z.string().nullable(),
});
/** What was found in a folder that is about to become a project. */
export type Detection = z.infer<typeof detectionSchema>;

export const taskDetailSchema = z.object({ task: taskViewSchema, runs: z.array(runSchema) });
export type TaskDetail = z.infer<typeof taskDetailSchema>;

export const planViewSchema = z.object({
  /** Oldest first. */
  versions: z.array(planVersionSchema.extend({ verify: z.array(verifyLineSchema) })),
  approvedVersion: z.number().nullable(),
  /** The plan as the builder has ticked and annotated it. */
  working: z.string().nullable(),
  /** For a split card whose plan waits: the cards that an approval builds, and those that it drops. */
  cards: z
    .object({
      built: z.array(z.string()),
      dropped: z.array(z.string()),
      /** Built already, though the plan no longer lists them. */
      staying: z.array(z.string()),
      /** The plan has no step for each card, so the cards stay as they are. */
      isOverview: z.boolean(),
    })
    .nullable(),
});
export type PlanView = z.infer<typeof planViewSchema>;

export const inspectionSchema = z.object({
  format: z.string(),
  kind: z.enum(['plan', 'prd', 'tasks']),
  title: z.string().nullable(),
  total: z.number(),
  done: z.number(),
  items: z.array(itemSchema),
  /** The tags of a Task Master file that hold items. The first is the one that was read. */
  tags: z.array(z.string()),
  warnings: z.array(z.string()),
});
export type Inspection = z.infer<typeof inspectionSchema>;

export const importPreviewSchema = inspectionSchema.extend({
  path: z.string(),
  /** Settings that the file, or the state file beside it, asks for. */
  settings: settingsSchema.partial(),
  /** Why it cannot be imported, if it cannot. */
  problem: z.string().nullable(),
  /** The card that runs this file already. */
  duplicate: z.object({ id: idSchema, title: z.string() }).nullable(),
});
export type ImportPreview = z.infer<typeof importPreviewSchema>;

export const batchOutcomeSchema = z.object({ task: taskJsonSchema, failure: failureSchema.nullable() });
/** What came of one card of several. */
export type BatchOutcome = z.infer<typeof batchOutcomeSchema>;

export const cardListSchema = z.object({
  by: z.enum(['heading', 'line']),
  cards: z.array(z.object({ title: z.string(), spec: z.string() })),
  /** Entries that are ticked or struck out, and get no card. */
  skipped: z.number(),
});
/** The cards that a pasted list stands for. */
export type CardList = z.infer<typeof cardListSchema>;

export const fileVersionSchema = z.object({ mode: z.string(), blob: z.string() });
export type FileVersion = z.infer<typeof fileVersionSchema>;

export const changedFileSchema = z.object({
  path: z.string(),
  oldPath: z.string().nullable(),
  status: z.enum(['added', 'modified', 'deleted', 'renamed']),
  /** Null for a binary file. */
  lines: z.object({ added: z.number(), removed: z.number() }).nullable(),
  /** Null on the side that lacks it. */
  before: fileVersionSchema.nullable(),
  after: fileVersionSchema.nullable(),
});
export type ChangedFile = z.infer<typeof changedFileSchema>;

export const changesSchema = z.object({ from: z.string(), to: z.string(), files: z.array(changedFileSchema) });
export type Changes = z.infer<typeof changesSchema>;

export const savedPieceSchema = changesSchema.extend({
  folder: z.string(),
  kind: z.enum(['files', 'ignored', 'submodule']),
});
/** Saved files that are in one tree, `to`, and belong in `folder` of a worktree. */
export type SavedPiece = z.infer<typeof savedPieceSchema>;

export const logPageSchema = z.object({
  text: z.string(),
  /** The bytes of the log that the text stands for. */
  from: z.number(),
  to: z.number(),
  size: z.number(),
});
export type LogPage = z.infer<typeof logPageSchema>;

export const logMatchSchema = z.object({
  runId: idSchema,
  /** The part of its line around it. */
  excerpt: z.string(),
  /** The view that shows it. */
  view: z.enum(['activity', 'raw']),
  /** The text as that view has it, and how often it is in the line. */
  spelling: z.string(),
  times: z.number(),
  /** A stretch of the log that ends at this byte has the line, a little of what follows, and no later match. */
  until: z.number(),
});
export type LogMatch = z.infer<typeof logMatchSchema>;

export const logSearchSchema = z.object({
  /** The lines that match, in all runs. */
  total: z.number(),
  /** The first of them, beginning with the latest run. */
  matches: z.array(logMatchSchema),
});
export type LogSearch = z.infer<typeof logSearchSchema>;

export const spareSchema = z.object({
  projectId: idSchema,
  /** The project's name. */
  project: z.string(),
  /** `kept` is a former spare in which somebody has worked. */
  state: z.enum(['ready', 'preparing', 'waiting', 'failed', 'leaving', 'kept']),
  /** Why it is in that state, in words. */
  reason: z.string().nullable(),
  path: z.string().nullable(),
  bytes: z.number(),
});
/** A project's spare worktree, or why it has none. */
export type Spare = z.infer<typeof spareSchema>;

export const storageSchema = z.object({
  worktreeBytes: z.number(),
  logBytes: z.number(),
  freeableBytes: z.number(),
  /** Checkpoints and saved states, and what only they hold in the repositories. */
  savedRefs: z.number(),
  savedBytes: z.number(),
  /** They are part of `worktreeBytes`. */
  spares: z.array(spareSchema),
});
export type Storage = z.infer<typeof storageSchema>;

export const freeableSchema = z.object({
  id: idSchema,
  title: z.string(),
  refs: z.number(),
  /** In words. */
  losses: z.array(z.string()),
});
/** What freeing a finished card's saved work would take away for good. */
export type Freeable = z.infer<typeof freeableSchema>;

export const savedSchema = z.object({
  name: z.string(),
  ref: z.string(),
  label: z.string(),
  savedAt: z.number(),
  /** What it holds besides the task's work as that now stands. */
  files: z.array(z.string()),
  /** In words, what it holds that is no file, such as commits. */
  others: z.array(z.string()),
  /** A rewind left it, and the task can go back to it. */
  canReturn: z.boolean(),
});
/** A state of a worktree, kept before the app removed or changed it. */
export type Saved = z.infer<typeof savedSchema>;

export const daySpendSchema = z.object({
  day: z.string(),
  tokens: z.number(),
  costUsd: z.number().nullable(),
  /** Agent runs whose cost was worked out from the user's prices. */
  estimated: z.number(),
  /** Agent runs that gave no cost. */
  unreported: z.number(),
});
export type DaySpend = z.infer<typeof daySpendSchema>;

export const diagnosisSchema = z.object({
  name: z.string(),
  level: z.enum(['ok', 'warning', 'problem']),
  detail: z.string(),
});
export type Diagnosis = z.infer<typeof diagnosisSchema>;

export const folderSchema = z.object({
  path: z.string(),
  /** Null at the top. */
  parent: z.string().nullable(),
  entries: z.array(z.object({ name: z.string(), path: z.string(), isFolder: z.boolean() })),
  /** It has more than are listed. */
  isCut: z.boolean(),
});
/** For choosing a path on a machine where the system's dialog cannot look. */
export type Folder = z.infer<typeof folderSchema>;

export const ownerStatusSchema = todaySchema.extend({
  pid: z.number(),
  version: z.string(),
  /** Machines work together only if theirs is the same. */
  protocol: z.number(),
  home: z.string(),
  mode: z.enum(['app', 'headless']),
  running: z.number(),
  queued: z.number(),
  waiting: z.number(),
});
export type OwnerStatus = z.infer<typeof ownerStatusSchema>;

export const appEventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('card'), card: cardSchema }),
  z.object({ type: z.literal('runs'), taskId: idSchema }),
  z.object({ type: z.literal('today'), today: todaySchema }),
  z.object({ type: z.literal('projects') }),
  /** A spare worktree may have changed. */
  z.object({ type: z.literal('spares') }),
  z.object({ type: z.literal('previews'), previews: z.array(previewSchema) }),
  /** Sent only to those who watch the run. They fetch what they are ready for. */
  z.object({ type: z.literal('log'), runId: logIdSchema }),
  /** Events may have been missed, so whatever is shown has to be read again. */
  z.object({ type: z.literal('reconnected') }),
  z.object({ type: z.literal('quitting') }),
]);
export type AppEvent = z.infer<typeof appEventSchema>;
