import { z } from 'zod';
import { LIMITS } from './limits';
import { pipelineFlags, preferencesSchema, settingsPatch, settingsSchema } from './model/settings';
import type { AppEvent } from './model/views';
import { NOTICE_KINDS } from './notices';
import type { Reply } from './refusal';
import { results, TASK_COMMANDS } from './results';
import { SHARED_KEYS } from './sharing';
import { AGENT_STEPS } from './steps';
import type { TaskJson } from './model/task-json';
import { COLUMNS, ESTIMATES, MERGE_STRATEGIES, PRIORITIES, RUN_UNTIL, SIGNOFFS, WORKFLOWS } from './words';

const name = z.string().min(1).max(4096);
const title = z.string().trim().min(1, 'must not be blank').max(LIMITS.titleChars);
const spec = z.string().max(LIMITS.specChars);
const note = z.string().trim().min(1, 'must not be blank').max(LIMITS.noteChars);
const commit = z.string().regex(/^[0-9a-f]{40,64}$/);
const yes = z.boolean().optional();

const nothing = z.strictObject({});
/** A task's id, or a unique prefix of it. */
const task = z.strictObject({ id: name });
const saved = task.extend({ name });
/** A project's id, a path in its repository, or `ONLY_PROJECT`. */
const project = z.strictObject({ project: name });
const run = z.strictObject({ runId: z.string().regex(/^[0-9a-f]+(?:-preview)?$/) });
const storedFile = z.strictObject({ id: z.string().regex(/^[0-9a-f]{64}$/), name: z.string().min(1).max(255) });
/** Files that `attachment.add` has stored. */
const attachments = z.array(storedFile).max(LIMITS.attachments).optional();

const taskFields = z
  .strictObject({
    title,
    spec,
    workflow: z.enum(WORKFLOWS),
    estimate: z.enum(ESTIMATES).nullable(),
    priority: z.enum(PRIORITIES).nullable(),
    after: z.array(name).max(200),
    settings: settingsPatch,
    attachments,
  })
  .partial();

const mergeOptions = {
  strategy: z.enum(MERGE_STRATEGIES).optional(),
  message: note.optional(),
  /** Merge even if the work is unverified. */
  confirmed: yes,
};

const startOptions = {
  at: z.int().positive().optional(),
  runUntil: z.enum(RUN_UNTIL).optional(),
  /** A card that was cancelled goes on from where it was. */
  continues: yes,
};

const cardList = { text: spec, by: z.enum(['heading', 'line']).optional() };
const several = z.array(name).max(LIMITS.cardsAtOnce);

const moveAnswer = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('approve-plan'), version: z.int() }),
  z.strictObject({ kind: z.literal('build-without-plan') }),
  z.strictObject({ kind: z.literal('finish'), how: z.enum(['merge', 'pull-request', 'mark']), ...mergeOptions }),
]);
export type MoveAnswer = z.infer<typeof moveAnswer>;

/** Every request that the window, the command line or an agent can make, and what it must look like. */
export const requests = {
  'app.overview': nothing,
  'app.status': nothing,
  'app.quit': nothing,
  'app.pauseAll': nothing,
  'app.agents': nothing,
  'app.doctor': nothing,
  'app.selfTest': nothing,
  'app.takeUpShared': nothing,
  'app.findProgram': z.strictObject({ command: name }),
  'app.sandboxProblem': nothing,
  'app.diagnostics': nothing,
  'app.spending': nothing,
  'app.storage': nothing,
  'app.freeStorage': nothing,
  'app.freeable': nothing,
  /** The cards of that list to which a person has agreed. */
  'app.freeSaved': z.strictObject({ ids: z.array(name) }),
  'app.setPreferences': preferencesSchema.partial(),
  'app.testNotification': nothing,
  'app.report': z.strictObject({ since: z.number() }),
  'app.folder': z.strictObject({ path: name }),

  'project.detect': z.strictObject({ path: name }),
  'project.add': z.strictObject({ path: name, settings: settingsPatch, trust: yes }),
  'project.addSample': nothing,
  'project.unmatched': project,
  'project.set': project.extend({
    settings: settingsPatch,
    trust: yes,
    path: name.optional(),
    /** Settings in which it is to follow the repository's file again. */
    unset: z.array(z.enum(SHARED_KEYS)).optional(),
  }),
  'project.share': project,
  'project.shared': project,
  'project.trust': project.extend({ fingerprints: z.array(name).max(LIMITS.items) }),
  'project.remove': project,
  'project.cards': project.extend({ deleted: yes }),
  'project.search': project.extend({ text: name }),
  'project.tasks': z.strictObject({ project: name.optional(), orAll: yes, deleted: yes }),

  'task.add': taskFields.extend({ ...project.shape, title }),
  'task.edit': taskFields.extend({
    ...task.shape,
    unset: z.array(settingsSchema.keyof()).optional(),
    /** Attachments to remove, by name or by their place in the worktree. */
    detach: z.array(name).optional(),
  }),
  'task.show': task,
  'task.detail': task,
  'task.delete': task.extend({ confirmed: yes }),
  'task.restore': task,
  'task.move': task.extend({
    column: z.enum(COLUMNS),
    order: z.number().optional(),
    /** The move is refused if the card is no longer in this column. */
    from: z.enum(COLUMNS).optional(),
    answer: moveAnswer.optional(),
  }),
  'task.start': task.extend(startOptions),
  'task.cancel': task,
  'task.pause': task,
  'task.resume': task.extend({
    answer: note.optional(),
    attachments,
    allow: yes,
    signoff: z.enum(SIGNOFFS).optional(),
  }),
  /** Hosts that the sandbox has refused the task, and rules for what guarded mode has denied it. */
  'task.allow': task.extend({ entries: z.array(z.string().max(LIMITS.commandChars)).min(1).max(100) }),
  'task.note': task.extend({ text: note, attachments, itemId: name.optional() }),
  'task.checkNow': task,
  'task.takeOver': task,
  'task.handBack': task,
  'task.rewind': task.extend({ iteration: z.int().min(1).or(z.literal('undo')), confirmed: yes }),
  'task.prompt': task.extend({ step: z.enum(AGENT_STEPS) }),
  'task.position': task,
  'task.dismiss': task.extend({ kind: z.enum(NOTICE_KINDS).optional() }),

  'batch.read': z.strictObject(cardList),
  /** With `isChained`, each card waits for the one before it. */
  'batch.add': taskFields.omit({ title: true, spec: true }).extend({ ...project.shape, ...cardList, isChained: yes }),
  'batch.run': z.strictObject({
    ids: several,
    /** A project, all of whose Backlog is meant too. */
    backlogOf: name.optional(),
    /** So are all the unmerged cards that these are stacked on. */
    withBelow: yes,
    /** The cards whose question a person has answered with yes. */
    confirmed: several.optional(),
    action: z.discriminatedUnion('kind', [
      z.strictObject({ kind: z.literal('start'), ...startOptions }),
      z.strictObject({ kind: z.literal(['resume', 'approve', 'delete', 'restore']) }),
      z.strictObject({ kind: z.literal('move'), column: z.enum(COLUMNS) }),
      z.strictObject({ kind: z.literal('merge'), strategy: mergeOptions.strategy }),
      z.strictObject({ kind: z.literal('pull-request'), follows: yes }),
    ]),
  }),

  'saved.list': task,
  'saved.changes': saved,
  'saved.export': saved.extend({ folder: name }),
  'saved.putBack': saved,
  'saved.returnTo': saved,

  'plan.show': task,
  'plan.approve': task.extend({ version: z.int().optional() }),
  'plan.again': task.extend({ feedback: note.optional(), attachments }),
  'plan.edit': task.extend({ version: z.int(), markdown: z.string().max(LIMITS.documentBytes) }),
  'plan.reviewNow': task,

  'changes.list': task.extend({ runId: name.optional(), sinceReview: yes }),
  'changes.blob': task.extend({ blob: commit }),
  'changes.patch': task.extend({ from: commit, to: commit, paths: z.array(name).min(1).max(2) }),
  'changes.request': task.extend({ feedback: note, attachments }),
  'changes.merge': task.extend(mergeOptions),
  'changes.pullRequest': task,
  'changes.follow': task.extend({ isOn: z.boolean() }),
  'changes.sendComment': task.extend({ commentId: name }),
  'changes.resolve': task,
  'changes.verify': task,
  'changes.updateBase': task,
  'changes.refresh': nothing,

  'item.redo': task.extend({ itemId: name, feedback: note }),
  'item.accept': task.extend({ itemId: name }),
  'item.setStatus': task.extend({ itemId: name, status: z.enum(['skipped', 'complete', 'pending']) }),
  /** An empty command removes it. */
  'item.setVerify': task.extend({ itemId: name, command: z.string().trim().max(LIMITS.commandChars) }),
  'item.setApproach': task.extend({ itemId: name, text: note }),
  'item.setParallel': task.extend({ itemId: name, parallel: z.boolean() }),
  'item.document': task.extend({ itemId: name }),

  'import.inspect': z.strictObject({ path: name, project: name.optional(), tag: name.optional() }),
  'import.find': project,
  'import.file': project.extend({
    path: name,
    settings: settingsPatch,
    trust: yes,
    tag: name.optional(),
    skipsOptional: yes,
  }),
  'import.asSpec': project.extend({ path: name }),
  'import.issues': project.extend({ label: name.optional(), workflow: z.enum(WORKFLOWS).optional() }),

  'pipeline.start': z.strictObject({
    id: name.optional(),
    project: name.optional(),
    only: z.array(z.enum([...AGENT_STEPS, 'merge'])).optional(),
    settings: pipelineFlags.optional(),
    maxPasses: z.int().min(1).optional(),
  }),

  'log.read': run.extend({
    /** `raw` has harmful terminal escapes taken out; `bytes` has not. */
    view: z.enum(['activity', 'raw', 'bytes']),
    /** Read on from this byte, or else the page that ends at `before`, or else the last page. */
    from: z.int().min(0).optional(),
    before: z.int().min(0).optional(),
    /** About this much text from the end of the page is enough. */
    tailChars: z.int().min(1).optional(),
  }),
  'log.search': task.extend({ text: z.string().min(1).max(500) }),
  'log.watch': run.extend({ on: z.boolean() }),
  'log.input': run.extend({ data: z.string().max(LIMITS.noteChars) }),
  'log.resize': run.extend({ cols: z.int().min(2).max(1000), rows: z.int().min(1).max(1000) }),
  'shell.open': task,
  'shell.close': task,

  'preview.start': task,
  'preview.stop': task,

  'attachment.add': storedFile.pick({ name: true }).extend({ base64: z.string() }),
  'attachment.read': storedFile.pick({ id: true }),

  'agent.whoami': nothing,
  'agent.progress': z.strictObject({ text: note }),
  'agent.ask': z.strictObject({ text: note }),
};

export type Method = keyof typeof requests;
export type Params<M extends Method> = z.infer<(typeof requests)[M]>;

/** A command on a task answers with that task. Other requests without an entry in `results` answer null. */
export type Result<M extends Method> = M extends keyof typeof results
  ? z.infer<(typeof results)[M]>
  : M extends `${(typeof TASK_COMMANDS)[number]}.${string}`
    ? TaskJson
    : null;

export type Call = <M extends Method>(method: M, params: Params<M>) => Promise<Result<M>>;

/** One client's line to the owner of the data folder, in the same process or across the socket. */
export interface Connection {
  request(method: string, params: unknown): Promise<Reply<unknown>>;
  onEvent(listener: (event: AppEvent) => void): void;
  close(): void;
}
