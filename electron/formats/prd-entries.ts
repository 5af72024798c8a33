// Finds the entries of a PRD, and reads what says how far each has come.
import { getNodeValue, type Node } from 'jsonc-parser';
import type { ItemStatus } from '@shared/model/item';
import { Refusal } from '@shared/refusal';
import { clip, oneLine } from '@shared/text';
import { foldKey, member, propertiesOf, textOf } from './json';
import { requireFewItems } from './plan';

const LIST_KEYS = ['userStories', 'stories', 'tasks', 'issues', 'features', 'items'];
export const DONE_KEYS = ['passes', 'testsPassing', 'complete', 'completed', 'done'];
export const DONE_WORD = /^(?:done|completed?|closed|finished|pass(?:ed|es|ing)|resolved|merged)$/;
const STATUSES: Record<string, ItemStatus> = {
  inprogress: 'in_progress',
  blocked: 'blocked',
  needshumanreview: 'needs_human_review',
  redo: 'redo',
};

export const objectsIn = (node: Node | undefined): Node[] =>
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

export interface Entries {
  /** The key of the list. */
  key: string;
  nodes: Node[];
  /** Task Master keeps a list under each of its tags. These are those that hold items, the one that was read first. */
  tags: string[];
  isTaskMaster: boolean;
}

function taggedList(root: Node, wanted: string | undefined): Entries | null {
  const tagged = propertiesOf(root).filter(({ value }) => objectsIn(member(value, 'tasks')).length > 0);
  const chosen = tagged.find(({ key }) => key === (wanted ?? 'master')) ?? (wanted ? undefined : tagged[0]);
  if (!chosen) return null;
  const tags = [chosen.key, ...tagged.map(({ key }) => key).filter((key) => key !== chosen.key)];
  return { ...findList(chosen.value), tags, isTaskMaster: true };
}

export function entriesIn(root: Node, tag: string | undefined): Entries {
  const plain = findList(root);
  const tagged = plain.nodes.length === 0 ? taggedList(root, tag) : null;
  if (tag !== undefined && !tagged) throw new Refusal(`It has no items under the tag "${tag}".`);
  const { nodes } = tagged ?? plain;
  if (nodes.length === 0)
    throw new Refusal(`No items were found. Expected a list under one of: ${LIST_KEYS.join(', ')}.`);
  requireFewItems(nodes.length);
  return tagged ?? { ...plain, tags: [], isTaskMaster: nodes.some((node) => member(node, 'testStrategy')) };
}

export function titleOf(node: Node): string {
  const [firstLine = ''] = textOf(member(node, 'description')).split('\n', 1);
  return clip(oneLine(textOf(member(node, 'title', 'name', 'story', 'task')) || firstLine), 160);
}

export const idOf = (node: Node, index: number): string => textOf(member(node, 'id')) || String(index + 1);
export const statusWord = (node: Node): string => foldKey(textOf(member(node, 'status', 'state')));

export function flagOf(node: Node, ...keys: string[]): boolean | undefined {
  const flag = member(node, ...keys);
  if (!flag || flag.type === 'boolean') return flag?.value;
  if (/^(?:true|yes|1)$/i.test(textOf(flag))) return true;
  if (flag.type !== 'object' && flag.type !== 'array' && /^(?:false|no|0|)$/i.test(textOf(flag))) return false;
  throw new Refusal(
    `"${flag.parent?.children?.[0]?.value}" must be true or false, not ${JSON.stringify(getNodeValue(flag))}.`,
  );
}

export function statusOf(node: Node): ItemStatus {
  const word = statusWord(node);
  return (flagOf(node, ...DONE_KEYS) ?? DONE_WORD.test(word)) ? 'complete' : (STATUSES[word] ?? 'pending');
}
