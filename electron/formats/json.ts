import { parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { LIMITS } from '@shared/limits';
import { Refusal } from '@shared/refusal';

function requireWithinLimits(text: string): void {
  let [depth, values] = [0, 0];
  for (const [token] of text.matchAll(/"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|[[\]{},]/g)) {
    if (token === '[' || token === '{') depth++;
    else if (token === ']' || token === '}') depth--;
    else if (token === ',') values++;
    if (depth > LIMITS.jsonDepth) throw new Refusal(`The JSON is nested more than ${LIMITS.jsonDepth} levels deep.`);
    if (values > LIMITS.jsonValues)
      throw new Refusal(`The JSON has more than ${LIMITS.jsonValues.toLocaleString('en')} values.`);
  }
}

/** Parses JSON with comments and trailing commas into a tree that remembers where each value stands. */
export function parseJson(text: string): Node {
  requireWithinLimits(text);
  const errors: ParseError[] = [];
  // A file pasted from a chat may still have its code fence. Blanks in its place keep every offset.
  const bare = text.replace(/^\s*```\w*|```\s*$/g, (fence) => fence.replace(/\S/g, ' '));
  const root = parseTree(bare, errors, { allowTrailingComma: true });
  const [error] = errors;
  if (root && !error) return root;
  const line = text.slice(0, error?.offset).split('\n').length;
  const cause = error
    ? printParseErrorCode(error.error)
        .replace(/\B[A-Z]/g, ' $&')
        .toLowerCase()
    : 'it is empty';
  throw new Refusal(`The JSON is not valid at line ${line}: ${cause}.`);
}

/** `dependsOn`, `depends_on` and `Depends On` are one key. */
export const foldKey = (key: string): string => key.toLowerCase().replace(/[^a-z0-9]/g, '');

export function propertiesOf(node: Node): { key: string; value: Node }[] {
  if (node.type !== 'object') return [];
  return (node.children ?? []).flatMap(({ children: [key, value] = [] }) =>
    key && value ? [{ key: String(key.value), value }] : [],
  );
}

/** The value of the first of these keys that the object has, whatever their spelling. Null counts as absent. */
export function member(node: Node, ...keys: string[]): Node | undefined {
  const properties = propertiesOf(node).filter(({ value }) => value.type !== 'null');
  for (const wanted of keys) {
    const [found, again] = properties.filter(({ key }) => foldKey(key) === foldKey(wanted));
    if (found && again)
      throw new Refusal(`The key "${again.key}" appears twice in one object, so its value is ambiguous.`);
    if (found) return found.value;
  }
  return undefined;
}

export const textOf = (node: Node | undefined): string =>
  node?.type === 'string' || node?.type === 'number' ? String(node.value).trim() : '';
