import { z } from 'zod';
import { MAX_DURATION_MS } from './duration';
import { LIMITS } from './limits';
import type { Preferences, Settings } from './settings';
import { AGENT_STEPS, AGENTS, REVIEW_MODES, SIGNOFFS } from './words';

const text = z
  .string()
  .max(LIMITS.commandChars)
  .refine((value) => !value.includes('\0'), 'must not contain a NUL character');
const filled = text.refine((value) => value.trim() !== '', 'must not be blank');
const duration = z.int().min(1).max(MAX_DURATION_MS);
const times = z.int().min(1).max(100_000);
const money = z.number().min(0).max(1_000_000);
const agent = z.enum(AGENTS);
const insideRepository = filled.refine(
  (path) => !/^([/\\]|[a-z]:)/i.test(path) && !path.split(/[/\\]/).some((part) => part === '..' || part === '.git'),
  'must be a path inside the repository',
);

export const settingsPatch = z
  .strictObject({
    agent,
    agentCommand: text,
    agentPath: text,
    model: text,
    stepAgents: z.partialRecord(z.enum(AGENT_STEPS), z.strictObject({ agent, model: text })),
    permissions: z.enum(['guarded', 'full']),
    allowedTools: z.array(filled).max(500),
    base: filled,
    setup: text,
    copyFiles: z.array(insideRepository).max(100),
    checks: z.array(filled).max(50),
    checkEveryIteration: z.boolean(),
    checkTimeoutMs: duration,
    concurrency: z.int().min(1).max(64),
    completionPromise: filled.max(200).refine((value) => !/<\/?promise>/.test(value), 'is the text between the tags'),
    maxIterations: times.nullable(),
    runTimeoutMs: duration.nullable(),
    idleTimeoutMs: duration,
    maxNoProgress: times,
    maxFailures: times,
    budget: money.nullable(),
    ownLoop: z.boolean(),
    loopPlanArgs: text,
    loopBuildArgs: text,
    mergeStrategy: z.enum(['squash', 'merge']),
    signoff: z.enum(SIGNOFFS),
    push: z.boolean(),
    maxTaskIterations: times,
    maxGlobalIterations: times,
    recoveryMode: z.boolean(),
    specFolders: z.array(insideRepository).max(50),
    reviewMode: z.enum(REVIEW_MODES),
    splitMode: z.enum(['auto', 'skip']),
    autoMerge: z.boolean(),
    autoApproveImports: z.boolean(),
  } satisfies Record<keyof Settings, z.ZodType>)
  .partial();

export const preferencesPatch = z
  .strictObject({
    dailyBudget: money,
    autoResume: z.boolean(),
    notifications: z.boolean(),
    editor: text,
    theme: z.enum(['system', 'light', 'dark']),
  } satisfies Record<keyof Preferences, z.ZodType>)
  .partial();
