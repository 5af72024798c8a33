import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDocument, isSkipped } from '@shared/item';
import type { Item } from '@shared/model/item';
import type { Project, Settings } from '@shared/model/settings';
import type { Task } from '@shared/model/task';
import { STEPS, type AgentStep, type AgentStepSpec } from '@shared/steps';
import { bullets, clip, code } from '@shared/text';
import { COMMIT_MESSAGE_FILE, MERGE_MESSAGE_FILE, PLAN_FILE, RESULT_FILE } from '@shared/words';
import { mayRunAnything } from '../core/settings';
import { isSplit, itemOf, ownItems, sourceOf } from '../core/task';
import { namesIn, readText } from '../support/files';
import { resource } from '../support/installation';
import {
  aboutAttachments,
  aboutChecks,
  aboutLoop,
  aboutPermissions,
  aboutProofs,
  aboutRefusals,
  aboutStack,
  SHOWING_THE_RESULT,
} from './briefing';
import { deliverablePath, INSTRUCTION_FILES, notesFolder, readNotes } from './item-notes';
import { guardedCommands } from './permissions';
import { reviewOfWhole } from './review-briefing';

const NOTE_CHARS = 30_000;

export interface PromptRequest {
  step: AgentStep;
  item: Item | undefined;
  notes: string[];
  /** The worktree, or the user's checkout when there is none yet. */
  folder: string;
  /** The iterations that may follow this run. */
  iterationsLeft: number;
}

interface PromptContext {
  task: Task;
  project: Project;
  settings: Settings;
}

type Section = [heading: string, text: string | null | undefined | false];

/** The names of the step's prompt files, the most specific first. For a PRD they are also the names of the roles. */
function promptNames({ prompt }: AgentStepSpec, item: Item | undefined): [string, ...string[]] {
  if (item && isDocument(item) && prompt.forDocument) return [prompt.forDocument, prompt.name];
  return [(item && prompt.forItem) || prompt.name];
}

async function firstOf(root: string, files: string[]): Promise<string | null> {
  for (const file of files) {
    const text = await readText(join(root, file));
    if (text?.trim()) return text;
  }
  return null;
}

/** Overrides come from the user's checkout, where no agent works. */
async function instructions(repo: string, names: [string, ...string[]]): Promise<string> {
  const [name] = names;
  const own = await firstOf(repo, [
    `.ralphboard/prompts/${name}.md`,
    ...names.map((role) => `.ralph/roles/${role}.md`),
  ]);
  const additions = await Promise.all(
    ['', 'roles/'].map((folder) => readText(join(repo, 'ralph-context/overrides', `${folder}${name}.md`))),
  );
  return [own ?? readFileSync(resource('prompts', `${name}.md`), 'utf8'), ...additions]
    .flatMap((text) => text?.trim() || [])
    .join('\n\n');
}

const AS_MARKER = 'as the last line of your final message, alone on that line and outside any code block';

function howToEnd({ output, answerFormat }: AgentStepSpec, item: Item | undefined, promise: string): string {
  switch (output) {
    case 'claim':
      return [
        `Only when ${item ? 'this item' : 'all the work'} is done, and you have seen it pass, write <promise>${promise}</promise> ${AS_MARKER}.`,
        `The message above that line is then the handover, which a person reads before the diff. Say in a few lines what changed in ${item ? 'this item' : 'the whole of the work'}, what you decided, and what is risky.`,
      ].join(' ');
    case 'plan':
      return `Write the plan to ${PLAN_FILE} at the top of the working directory.`;
    case 'answer':
      return `Write your answer as JSON to the file that the environment variable RALPHBOARD_RESULT_FILE names, which is ${RESULT_FILE}: ${answerFormat}`;
    case 'verdict': {
      const usual = `Give your findings, and then either <verdict>APPROVED</verdict> or <verdict>NEEDS_ITERATION</verdict> ${AS_MARKER}. No verdict is no approval.`;
      if (!item || !isDocument(item)) return usual;
      return `${usual} If the document is sound but calls for a decision by a person, the verdict is NEEDS_HUMAN_REVIEW.`;
    }
    case 'text':
    case 'approach':
      return 'Your final message is passed on whole to the next agent, who has seen nothing of this session.';
  }
}

const IF_IMPOSSIBLE =
  '"This cannot be done as asked" is a good answer, and far better than work that only looks done. Give it as such a question, with the reason and what you would do instead.';

/** It cannot be overridden, and no marker in it stands on a line of its own. */
function ending(spec: AgentStepSpec, item: Item | undefined, promise: string): string {
  return [
    howToEnd(spec, item, promise),
    ...(spec.access === 'read' ? ['Any other change that you make to the files is taken back when you end.'] : []),
    'Nobody is watching. If you cannot go on without a decision that only a person can make, end instead with the question between <question> and </question> tags, all on one line. Otherwise decide, and say what you decided.',
    ...(spec.access === 'write' ? [IF_IMPOSSIBLE] : []),
    'Stay in the working directory and on its branch. Do not push.',
  ].join('\n\n');
}

function aboutMessages(item: Item | undefined): string {
  return [
    'Follow the style of the recent messages in `git log`.',
    `The app commits whatever you leave uncommitted, with the message that you write to ${COMMIT_MESSAGE_FILE}.`,
    ...(item ? [] : [`When all the work is done, write one message for the whole of it to ${MERGE_MESSAGE_FILE}.`]),
  ].join(' ');
}

const CARDS_FOLLOW_PLAN =
  'Each item of the plan is built as one card, in the order of the plan, and a card that has no item is not built. An item that builds one of the cards above begins with its id in brackets, as in `- [ ] [a] Add the form`.';

function partSections(task: Task): Section[] {
  const parts = isSplit(task) ? ownItems(task).filter((part) => !isSkipped(part)) : [];
  const cards = parts.map(({ id, title, body, approach, dependsOn }) => {
    const order = dependsOn.length > 0 && `Comes after: ${dependsOn.join(', ')}`;
    return [
      `Card ${id}: ${title}`,
      [body, order, approach && `Findings:\n\n${approach}`].filter(Boolean).join('\n\n'),
    ] satisfies Section;
  });
  return [...cards, ['The cards and the plan', parts.length > 0 && CARDS_FOLLOW_PLAN]];
}

function planSections({ plan }: Task, { output }: AgentStepSpec): Section[] {
  if (output !== 'plan') return [['The plan', plan.latest?.markdown]];
  return [
    ['The previous plan', plan.working?.markdown],
    ['Feedback on the previous plan', plan.feedback],
  ];
}

async function taskSections(
  { task, settings }: PromptContext,
  spec: AgentStepSpec,
  folder: string,
): Promise<Section[]> {
  return [
    [`The task: ${task.brief.title}`, task.brief.spec],
    ['Research findings', task.plan.findings],
    ...(spec.subject === 'plan' ? [...partSections(task), ...planSections(task, spec)] : []),
    ...(spec.subject === 'changes' ? await reviewOfWhole(task, settings, folder) : []),
  ];
}

async function standingSections({ task, settings }: PromptContext, request: PromptRequest): Promise<Section[]> {
  const { access, subject } = STEPS[request.step];
  const checks: Section = ['The checks', aboutChecks(settings)];
  if (access === 'read') return subject === 'plan' || subject === 'work' ? [checks] : [];
  const isFree = mayRunAnything(task, request.step, settings);
  return [
    checks,
    ['How the work is proven', aboutProofs(task, settings)],
    [
      'What you may do',
      aboutPermissions(settings, isFree ? null : guardedCommands(await namesIn(request.folder), settings)),
    ],
    ['Where the loop stands', aboutLoop(task, request.item, request.iterationsLeft)],
  ];
}

function reviewSections(task: Task, item: Item): Section[] {
  const since = item.commits[0]?.[0] ?? (item.isolated ? task.workspace?.branch : null);
  return [
    ["The implementer's summary", item.summary],
    ['What to review', since && !isDocument(item) && `The output of: git diff ${since}...HEAD`],
    ['Earlier findings, which should now be dealt with', item.feedback],
  ];
}

async function itemSections({ task, project }: PromptContext, item: Item, request: PromptRequest): Promise<Section[]> {
  const { subject } = STEPS[request.step];
  const source = sourceOf(task);
  const notesAt = notesFolder(task, item);
  const notes = notesAt ? await readNotes([project.path, request.folder], notesAt) : new Map<string, string>();
  if (item.approach !== null) notes.delete('approach.md');
  const dependency = (id: string): string => `${id}: ${itemOf(task, id)?.title}`;
  const deliverable = `This item is a document, not code. Its file is ${deliverablePath(task, item)}.`;
  return [
    ['Project instructions', source && (await firstOf(request.folder, INSTRUCTION_FILES))],
    [`The larger goal: ${task.brief.title}`, !source && task.brief.spec],
    [`Your item, ${item.id}: ${item.title}`, item.planned?.text ?? (item.body || item.title)],
    ['Background to it. Where the two differ, your item holds', item.planned && item.body],
    [
      'Its Verify command, in place of any above',
      item.verifyWas !== undefined && (item.verify ? code(item.verify) : 'It has none.'),
    ],
    ['Where it comes from', !notesAt && source && `${source.path}. Any requirements and design are beside it.`],
    ['It builds on', subject !== 'part' && bullets(item.dependsOn.map(dependency))],
    ['The deliverable', isDocument(item) && deliverable],
    [item.estimate ? 'Research findings' : "The architect's approach", !isDocument(item) && item.approach],
    ...[...notes].map(([name, text]): Section => [`Note: ${notesAt}/${name}`, clip(text, NOTE_CHARS)]),
    ...(subject === 'changes' ? reviewSections(task, item) : [['To deal with first', item.feedback] satisfies Section]),
  ];
}

/** The whole text that an agent gets on stdin. */
export async function composePrompt(context: PromptContext, request: PromptRequest): Promise<string> {
  const { task, project, settings } = context;
  const { item } = request;
  const notes = [...new Set([...(task.inbox.standing ?? []), ...(item?.notes ?? []), ...request.notes])];
  const spec = STEPS[request.step];
  const sections: Section[] = [
    ...(await (item ? itemSections(context, item, request) : taskSections(context, spec, request.folder))),
    ['Attached files', aboutAttachments(task)],
    ...(await standingSections(context, request)),
    ['What this builds on', aboutStack(task, settings)],
    ['What earlier runs were refused', aboutRefusals(task, settings)],
    ['Where to work', settings.folder && `The project is the folder ${settings.folder} of this repository.`],
    ['Servers and screenshots', spec.access === 'write' && SHOWING_THE_RESULT],
    ['Commit messages', spec.access === 'write' && aboutMessages(item)],
    ['From the last run', (!item || spec.output === 'answer') && task.inbox.feedback],
    ['Notes from the user, which come before everything else', notes.join('\n\n')],
    ['How to end', ending(spec, item, settings.completionPromise)],
  ];
  const parts = sections.flatMap(([heading, text]) => (text ? [`# ${heading}\n\n${text.trim()}`] : []));
  return `${[await instructions(project.path, promptNames(spec, item)), ...parts].join('\n\n')}\n`;
}
