import { parse, type Command, type SyntaxNode, type Word } from 'unbash';

export interface ShellWord {
  /** Without its quotes and escapes. */
  value: string;
  /** What the shell would expand in it, as written: `$name`, `$(command)`, `{a,b}`. */
  expansions: string[];
}

/** What a command line does, as far as its text shows. */
export interface ShellLine {
  /** Every simple command with the assignments before it, however deep in loops and substitutions. */
  commands: ShellWord[][];
  /** The targets of its redirections. */
  redirects: ShellWord[];
  /** What each variable that it sets may hold. */
  variables: [name: string, value: ShellWord][];
}

const MAX_CHARS = 200_000;

/** The parser makes a node's parts on demand, so they are asked for by name. */
const CHILDREN =
  `commands command prefix name suffix redirects target body parts script value elements wordlist clause then elif else
  word items pattern operation operand operands replacement offset length index expression left right test consequent alternate
  initialize update`.split(/\s+/);

function nodesIn(node: SyntaxNode): SyntaxNode[] {
  const fields = node.type === 'Command' ? ['prefix', 'name', 'suffix'] : CHILDREN;
  const children = fields.flatMap(
    (field) => (node as unknown as Record<string, SyntaxNode | SyntaxNode[]>)[field] ?? [],
  );
  return [node, ...children.filter((child) => typeof child === 'object').flatMap(nodesIn)];
}

const toWord = (word: Word): ShellWord => ({
  value: word.value,
  expansions: nodesIn(word).flatMap((part) =>
    /Expansion$|Substitution$/.test(part.type) && 'text' in part ? part.text : [],
  ),
});

const wordsOf = ({ prefix, name, args }: Command): ShellWord[] => [
  ...prefix.flatMap((each) => (each.type === 'Assignment' ? { value: each.text, expansions: [] } : [])),
  ...[name, ...args].flatMap((word) => (word?.type === 'Word' ? toWord(word) : [])),
];

function variablesSetBy(node: SyntaxNode): ShellLine['variables'] {
  if (node.type === 'For') return (node.wordlist ?? []).map((word) => [node.name.value, toWord(word)]);
  if (node.type !== 'Assignment') return [];
  return (node.value.type === 'Word' ? [node.value] : node.value.elements).map((word) => [node.name, toWord(word)]);
}

/** Null if it is no valid shell, or defines a function, after which names mean something else. */
export function readShell(line: string): ShellLine | null {
  if (line.length > MAX_CHARS) return null;
  const nodes = nodesIn(parse(line));
  if (nodes.some((node) => node.type === 'Function' || (node.type === 'Script' && node.errors?.length))) return null;
  return {
    commands: nodes.flatMap((node) => (node.type === 'Command' && node.name ? [wordsOf(node)] : [])),
    redirects: nodes.flatMap((node) => (node.type === 'Redirect' && node.target ? toWord(node.target) : [])),
    variables: nodes.flatMap(variablesSetBy),
  };
}

const BEFORE_FOLDER = /^(?:cd|pushd|-C|--prefix|--cwd|--dir|--directory)$/;

/** The words that name a folder to work in, as after `cd` or `git -C`, with their places in the line. */
export function workingFolders(line: string): { path: string; from: number; to: number }[] {
  if (line.length > MAX_CHARS) return [];
  return nodesIn(parse(line))
    .flatMap((node) => {
      const words = node.type === 'Command' ? [node.name, ...node.args].filter((word) => word?.type === 'Word') : [];
      return words.filter((_, at) => BEFORE_FOLDER.test(words[at - 1]?.value ?? ''));
    })
    .filter(({ text, pos, end }) => line.slice(pos, end) === text)
    .map(({ value, pos, end }) => ({ path: value, from: pos, to: end }))
    .sort((a, b) => a.from - b.from);
}
