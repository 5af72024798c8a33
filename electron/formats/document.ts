import { graphProblem } from '@shared/graph';
import { isComplete } from '@shared/item';
import { LIMITS } from '@shared/limits';
import type { Item } from '@shared/model/item';
import type { Settings } from '@shared/model/settings';
import { Refusal } from '@shared/refusal';
import type { Inspection } from '@shared/views';
import { outline } from './outline';
import { planOf } from './plan';
import { readPrd, writePrd } from './prd';
import { plainTaskList, taskListOf, writeTaskList } from './task-list';

export interface Document extends Inspection {
  description: string;
  settings: Partial<Settings>;
}

type Read = Omit<Document, 'total' | 'done'>;

const isJson = (text: string, fileName: string): boolean =>
  /\.json[c5]?$/i.test(fileName) || (!/\.(?:md|markdown)$/i.test(fileName) && /^\s*(?:\{|\[\s*\{|\/[/*])/.test(text));

function readJson(text: string): Read {
  const { format, name, description, signoff, items } = readPrd(text);
  return { kind: 'prd', format, title: name, description, items, settings: signoff ? { signoff } : {} };
}

function readMarkdown(text: string, fileName: string): Read {
  const document = outline(text);
  const common = {
    title: document.headings.find(({ depth }) => depth === 1)?.text ?? null,
    description: '',
    settings: {},
  };
  const plan = planOf(document);
  const list = taskListOf(document);
  const isPlan = !/tasks/i.test(fileName) && /(?:\b|_)plan\b/i.test(`${fileName} ${common.title}`);
  // A plan may number a few of its boxes; a task list numbers most of them.
  if (list && list.items.length * 2 >= plan.items.length && (!isPlan || list.format !== 'kiro')) {
    return { ...common, kind: 'tasks', ...list };
  }
  const runnable = list?.items ?? plainTaskList(document);
  const canRun = plan.format === 'checkboxes' && runnable.length === plan.items.length && !graphProblem(runnable);
  return { ...common, ...plan, kind: canRun && !isPlan ? 'tasks' : 'plan', ...(canRun && { items: runnable }) };
}

/** Reads a plan, PRD or task list. Refuses one that could not be run as it stands. */
export function readDocument(text: string, fileName: string): Document {
  if (text.trim() === '') throw new Refusal('The file is empty.');
  const read = isJson(text, fileName) ? readJson(text) : readMarkdown(text, fileName);
  if (read.items.length > LIMITS.items) throw new Refusal(`The file has more than ${LIMITS.items} items.`);
  const problem = graphProblem(read.items);
  if (problem) throw new Refusal(problem);
  return { ...read, total: read.items.length, done: read.items.filter(isComplete).length };
}

/** The imported file with the progress of `items` written into it, in its own dialect. */
export const writeProgress = (text: string, fileName: string, items: Item[]): string =>
  isJson(text, fileName) ? writePrd(text, items) : writeTaskList(text, items);
