import { applyEdits, getNodeValue, type Edit, type Node } from 'jsonc-parser';
import { isComplete, newItem } from '@shared/item';
import type { Item, ItemStatus } from '@shared/model/item';
import { Refusal } from '@shared/refusal';
import { bullets, clip, oneLine } from '@shared/text';
import { SIGNOFFS, type Signoff } from '@shared/words';
import { foldKey, member, parseJson, propertiesOf, textOf } from './json';

export interface Prd {
  format: 'orchestrator' | 'user-stories' | 'prd';
  name: string | null;
  description: string;
  signoff: Signoff | null;
  items: Item[];
}

const LIST_KEYS = ['userStories', 'stories', 'tasks', 'issues', 'features', 'items'];
const DONE_KEYS = ['passes', 'testsPassing', 'complete', 'completed', 'done'];
const DONE_WORD = /^(?:done|completed?|closed|finished|pass(?:ed|es|ing)|resolved|merged)$/;
/** A draft is not to be run, and a split task has been replaced by its parts. */
const SKIPPED_WORD = /^(?:draft|split|cancell?ed|skipped)$/;
const STATUSES: Record<string, ItemStatus> = {
  inprogress: 'in_progress',
  blocked: 'blocked',
  needshumanreview: 'needs_human_review',
  redo: 'redo',
};
const PRIORITY_WORDS = [
  /^(?:critical|urgent|highest)/,
  /^(?:high|must)/,
  /^(?:medium|normal|should)/,
  /^(?:low|could)/,
];
const NO_PRIORITY = 1e6;

const objectsIn = (node: Node | undefined): Node[] =>
  node?.type === 'array' ? (node.children ?? []).filter(({ type }) => type === 'object') : [];

function findList(root: Node): { key: string; nodes: Node[] } {
  if (root.type === 'array') return { key: '', nodes: entriesOf(root, 'the list') };
  const lists = LIST_KEYS.flatMap((key) => {
    const list = member(root, key);
    return list && objectsIn(list).length > 0 ? [{ key, nodes: entriesOf(list, `"${key}"`) }] : [];
  });
  if (lists.length > 1) {
    const names = lists.map(({ key }) => `"${key}"`).join(' and ');
    throw new Refusal(`The file is ambiguous: both ${names} hold items. Keep one list.`);
  }
  if (lists[0]) return lists[0];
  const groups = [...objectsIn(member(root, 'phases', 'epics', 'milestones')), member(root, 'prd') ?? []].flat();
  const nested = groups.map(findList).flatMap(({ nodes }) => nodes);
  return { key: '', nodes: nested.length > 0 ? nested : objectsIn(member(root, 'requirements')) };
}

function entriesOf(list: Node, name: string): Node[] {
  const entries = list.children ?? [];
  const odd = entries.findIndex(({ type }) => type !== 'object');
  if (odd >= 0) throw new Refusal(`Entry ${odd + 1} of ${name} is not an object.`);
  return entries;
}

const idOf = (node: Node, index: number): string => textOf(member(node, 'id')) || String(index + 1);
const statusWord = (node: Node): string => foldKey(textOf(member(node, 'status', 'state')));

function flagOf(node: Node, ...keys: string[]): boolean | undefined {
  const flag = member(node, ...keys);
  if (!flag || flag.type === 'boolean') return flag?.value;
  if (/^(?:true|yes|1)$/i.test(textOf(flag))) return true;
  if (flag.type !== 'object' && flag.type !== 'array' && /^(?:false|no|0|)$/i.test(textOf(flag))) return false;
  throw new Refusal(
    `"${flag.parent?.children?.[0]?.value}" must be true or false, not ${JSON.stringify(getNodeValue(flag))}.`,
  );
}

function statusOf(node: Node): ItemStatus {
  const word = statusWord(node);
  return (flagOf(node, ...DONE_KEYS) ?? DONE_WORD.test(word)) ? 'complete' : (STATUSES[word] ?? 'pending');
}

function priorityOf(node: Node): number {
  const text = textOf(member(node, 'priority')).toLowerCase();
  const number = /^p?(-?\d+(?:\.\d+)?)$/.exec(text)?.[1];
  const rank = PRIORITY_WORDS.findIndex((pattern) => pattern.test(text));
  return number !== undefined ? Number(number) : rank >= 0 ? rank : NO_PRIORITY;
}

const listOf = (node: Node | undefined): string[] =>
  (node?.type === 'array' ? (node.children ?? []) : node ? [node] : [])
    .map((entry) => (entry.type === 'object' ? JSON.stringify(getNodeValue(entry)) : textOf(entry)))
    .filter(Boolean);

function kindOf(node: Node, title: string, outcome: string): Item['kind'] {
  const stated = foldKey(textOf(member(node, 'type', 'kind')));
  if (/^(?:investigation|research|spike|analysis|document)$/.test(stated)) return 'investigation';
  if (stated === 'design') return 'design';
  if (stated || /\b(?:and|then) (?:fix|implement|build|add)\b/i.test(title)) return 'code';
  if (/^(?:investigat|research|spike)/i.test(title)) return 'investigation';
  const wantsDocument = /\b(?:doc|document|proposal|write-?up|report|recommendation)\b/i.test(`${title} ${outcome}`);
  if (/^(?:design\b|write (?:a|the) design\b)/i.test(title) && wantsDocument) return 'design';
  return /^(?:evaluate|explore|analy[sz]e|assess)\b/i.test(title) && wantsDocument ? 'investigation' : 'code';
}

function toItem(node: Node, index: number): Item {
  const id = idOf(node, index);
  const description = textOf(member(node, 'description'));
  const title = oneLine(textOf(member(node, 'title', 'name', 'story', 'task')) || (description.split('\n')[0] ?? ''));
  if (!title) throw new Refusal(`Item "${id}" has no title, name or description.`);
  const outcome = textOf(member(node, 'outcome'));
  const verification = listOf(member(node, 'verification')).join('\n');
  const criteria = listOf(member(node, 'acceptanceCriteria', 'acceptance', 'criteria', 'stepsToVerify', 'steps'));
  const sections = {
    Outcome: outcome,
    Verification: verification,
    'Acceptance criteria': bullets(criteria),
    Notes: textOf(member(node, 'notes')),
  };
  const details = Object.entries(sections).flatMap(([label, text]) => (text ? [`**${label}**\n\n${text}`] : []));
  const asksForPerson = /\b(?:human|person|owner|stakeholder)s?\b.{0,20}\b(?:review|approv|read|sign|accept|decid)/i;
  return newItem({
    id,
    title: clip(title, 160),
    body: [description, ...details].filter(Boolean).join('\n\n'),
    status: statusOf(node),
    dependsOn: listOf(member(node, 'dependsOn', 'dependencies', 'blockedBy')),
    priority: priorityOf(node),
    parallel: flagOf(node, 'parallel') ?? false,
    kind: kindOf(node, title, outcome),
    needsHuman: flagOf(node, 'needsHumanReview', 'humanReview') ?? asksForPerson.test(verification),
  });
}

export function readPrd(text: string): Prd {
  const root = parseJson(text);
  const { key, nodes } = findList(root);
  if (nodes.length === 0)
    throw new Refusal(`No items were found. Expected a list under one of: ${LIST_KEYS.join(', ')}.`);
  const all = nodes.map((node, index) => ({ item: toItem(node, index), word: statusWord(node) }));
  const items = all.filter(({ word }) => !SKIPPED_WORD.test(word)).map(({ item }) => item);
  const skipped = new Set(all.filter(({ word }) => SKIPPED_WORD.test(word)).map(({ item }) => item.id));
  const partsOf = (id: string): string[] =>
    items.map((item) => item.id).filter((other) => other.startsWith(id) && /^[a-z]$/.test(other.slice(id.length)));
  const signoff = textOf(member(root, 'signoff'))
    .toLowerCase()
    .replace(/^plan$/, 'architecture');
  if (signoff && !SIGNOFFS.some((known) => known === signoff)) {
    throw new Refusal(`"signoff" must be one of ${SIGNOFFS.join(', ')}, not "${signoff}".`);
  }
  return {
    format: key === 'tasks' ? 'orchestrator' : /stories/i.test(key) ? 'user-stories' : 'prd',
    name: textOf(member(root, 'name', 'project', 'title', 'sprint')) || null,
    description: textOf(member(root, 'description', 'overview')),
    signoff: SIGNOFFS.find((known) => known === signoff) ?? null,
    items: items.map((item) => ({
      ...item,
      dependsOn: item.dependsOn.flatMap((id) => (skipped.has(id) ? partsOf(id) : [id])),
    })),
  };
}

const replace = (node: Node, value: unknown): Edit => ({
  offset: node.offset,
  length: node.length,
  content: JSON.stringify(value),
});

/** Adds a property after the last one, with the white space that stands before that one. */
function append(text: string, node: Node, key: string, value: unknown): Edit[] {
  const last = node.children?.at(-1);
  if (!last) return [];
  const space = /\s*$/.exec(text.slice(node.offset, last.offset))?.[0] ?? '';
  return [{ offset: last.offset + last.length, length: 0, content: `,${space}"${key}": ${JSON.stringify(value)}` }];
}

/**
 * The file as it was imported, with each item's progress in the field that the file already uses. Nothing else
 * changes: other tools refuse a story that has gained a `status` key.
 */
export function writePrd(text: string, items: Item[]): string {
  const { key, nodes } = findList(parseJson(text));
  const words = nodes.map((node) => textOf(member(node, 'status', 'state')));
  const hasOwnWords = words.some((word) => /^(?:todo|open|done)$/i.test(word));
  const doneWord = words.find((word) => DONE_WORD.test(foldKey(word))) ?? (hasOwnWords ? 'done' : 'complete');
  const flagKey = nodes
    .flatMap(propertiesOf)
    .find((property) => DONE_KEYS.map(foldKey).includes(foldKey(property.key)))?.key;
  const byId = new Map(items.map((item) => [item.id, item]));

  const edits = nodes.flatMap((node, index): Edit[] => {
    const item = byId.get(idOf(node, index));
    if (!item || item.status === statusOf(node)) return [];
    const openWord = hasOwnWords ? (words.find((word) => /^(?:todo|open)$/i.test(word)) ?? 'pending') : item.status;
    const word = isComplete(item) ? doneWord : item.status === 'blocked' ? 'blocked' : openWord;
    const flag = member(node, ...DONE_KEYS);
    const status = member(node, 'status', 'state');
    if (flag || status)
      return [flag ? replace(flag, isComplete(item)) : [], status ? replace(status, word) : []].flat();
    const usesFlag = flagKey !== undefined || (/stories/i.test(key) && !words.some(Boolean));
    return usesFlag ? append(text, node, flagKey ?? 'passes', isComplete(item)) : append(text, node, 'status', word);
  });
  return applyEdits(text, edits);
}
