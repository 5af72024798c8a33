import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDocument, type Item } from '@shared/item';
import type { Task } from '@shared/task';
import { bullets, clip } from '@shared/text';
import { PLAN_FILE, type AgentStep } from '@shared/words';
import { readText } from '../support/files';
import { resource } from '../support/installation';
import { deliverablePath, notesFolder, readNotes } from './item-notes';
import type { TaskContext } from '../state/services';

const NOTE_CHARS = 30_000;

export interface PromptRequest {
  step: AgentStep;
  item: Item | undefined;
  notes: string[];
  /** The worktree, or the user's checkout when there is none yet. */
  folder: string;
}

type Section = [heading: string, text: string | null | undefined | false];

/** The name of the prompt file, which for the steps of a PRD is also the name of the role. */
function promptName(step: AgentStep, item: Item | undefined): string {
  if (item && isDocument(item) && step === 'review') return 'design-reviewer';
  if (item && step === 'build') return 'item';
  const roles: Partial<Record<AgentStep, string>> = {
    implement: 'implementer',
    review: 'code-reviewer',
    verify: 'qa-engineer',
  };
  return roles[step] ?? step;
}

async function firstOf(root: string, files: string[]): Promise<string | null> {
  for (const file of files) {
    const text = await readText(join(root, file));
    if (text?.trim()) return text;
  }
  return null;
}

/** Overrides come from the user's checkout, where no agent works. */
async function instructions(repo: string, name: string): Promise<string> {
  const names = name === 'design-reviewer' ? [name, 'code-reviewer'] : [name];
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

/** How the step is to end. It cannot be overridden, and no marker in it stands on a line of its own. */
function ending(step: AgentStep, item: Item | undefined, promise: string): string {
  const marker = 'as the last line of your final message, alone on that line and outside any code block';
  const verdict =
    `Give your findings, and then either <verdict>APPROVED</verdict> or <verdict>NEEDS_ITERATION</verdict> ${marker}. No verdict is no approval.` +
    (item && isDocument(item)
      ? ' If the document is sound but calls for a decision by a person, the verdict is NEEDS_HUMAN_REVIEW.'
      : '');
  const resultFile =
    'Write your answer as JSON to the file that the environment variable RALPHBOARD_RESULT_FILE names, which is .ralph-vibe-kanban/result.json:';
  const endings: Partial<Record<AgentStep, string>> = {
    build: `Only when ${item ? 'this item' : 'all the work'} is done, write <promise>${promise}</promise> ${marker}. The app then runs the project's checks itself, so an early claim only costs a run.`,
    plan: `Write the plan to ${PLAN_FILE} at the top of the working directory.`,
    triage: `${resultFile} {"estimate": "XS|S|M|L|XL", "priority": "P0|P1|P2|P3"}. Add "duplicateOf" or "question", as text, only if one applies.`,
    split: `${resultFile} {"tasks": [{"id": "a", "title": "...", "spec": "...", "estimate": "XS|S|M|L|XL", "after": ["ids that must be done first"]}]}.`,
    'plan-review': verdict,
    review: verdict,
    verify: verdict,
  };
  return [
    endings[step] ?? 'Your final message is passed on whole to the next agent, who has seen nothing of this session.',
    'Nobody is watching. If you cannot go on without a decision that only a person can make, end instead with the question between <question> and </question> tags, all on one line. Otherwise decide, and say what you decided.',
    'Stay in the working directory and on its branch. Do not push.',
  ].join('\n\n');
}

function groupSections(task: Task): Section[] {
  return task.items.flatMap(({ id, title, body, approach, dependsOn, estimate }): Section[] => {
    const order = dependsOn.length > 0 && `Comes after: ${dependsOn.join(', ')}`;
    return estimate
      ? [[`Card ${id}: ${title}`, [body, order, approach && `Findings:\n\n${approach}`].filter(Boolean).join('\n\n')]]
      : [];
  });
}

function taskSections(task: Task, step: AgentStep): Section[] {
  const concernsPlan = step === 'plan' || step === 'plan-review';
  return [
    [`The task: ${task.title}`, task.spec],
    ['Research findings', task.findings],
    ...(concernsPlan ? groupSections(task) : []),
    [
      step === 'plan' ? 'The previous plan' : 'The plan',
      concernsPlan && (step === 'plan' ? task.workingPlan : task.plan)?.markdown,
    ],
    ['Feedback on the previous plan', step === 'plan' && task.planFeedback],
    [
      'What to review',
      step === 'review' &&
        `Everything that differs from the branch ${task.workspace?.base ?? 'it started from'}, committed or not.`,
    ],
  ];
}

async function itemSections(
  { task, project }: TaskContext,
  item: Item,
  { step, folder }: PromptRequest,
): Promise<Section[]> {
  const notesAt = notesFolder(task, item);
  const notes = notesAt ? await readNotes([project.path, folder], notesAt) : new Map<string, string>();
  if (item.approach !== null) notes.delete('approach.md');
  const since = item.commits[0]?.[0] ?? (item.isolated ? task.workspace?.branch : null);
  const dependency = (id: string): string => `${id}: ${task.items.find((other) => other.id === id)?.title}`;
  return [
    ['Project instructions', task.source && (await firstOf(folder, ['CLAUDE.md', 'AGENTS.md']))],
    [`The larger goal: ${task.title}`, !task.source && task.spec],
    [`Your item, ${item.id}: ${item.title}`, item.body || item.title],
    [
      'Where it comes from',
      !notesAt && task.source && `${task.source.path}. Any requirements and design are beside it.`,
    ],
    ['It builds on', step !== 'split' && step !== 'research' && bullets(item.dependsOn.map(dependency))],
    [
      'The deliverable',
      isDocument(item) && `This item is a document, not code. Its file is ${deliverablePath(task, item)}.`,
    ],
    [item.estimate ? 'Research findings' : "The architect's approach", !isDocument(item) && item.approach],
    ...[...notes].map(([name, text]): Section => [`Note: ${notesAt}/${name}`, clip(text, NOTE_CHARS)]),
    ["The implementer's summary", step === 'review' && item.summary],
    ['What to review', step === 'review' && since && !isDocument(item) && `The output of: git diff ${since}...HEAD`],
    [step === 'review' ? 'Earlier findings, which should now be dealt with' : 'To deal with first', item.feedback],
  ];
}

/** The whole text that an agent gets on stdin. */
export async function composePrompt(context: TaskContext, request: PromptRequest): Promise<string> {
  const { task, project, settings } = context;
  const { step, item, notes } = request;
  const sections: Section[] = [
    ...(item ? await itemSections(context, item, request) : taskSections(task, step)),
    ['From the last run', (!item || step === 'split') && task.feedback],
    ['Notes from the user, which come before everything else', notes.join('\n\n')],
    ['How to end', ending(step, item, settings.completionPromise)],
  ];
  const parts = sections.flatMap(([heading, text]) => (text ? [`# ${heading}\n\n${text.trim()}`] : []));
  return `${[await instructions(project.path, promptName(step, item)), ...parts].join('\n\n')}\n`;
}
