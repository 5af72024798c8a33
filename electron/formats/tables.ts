import type { Nodes } from 'mdast';
import { toString } from 'mdast-util-to-string';
import remarkGfm from 'remark-gfm';
import remarkParse from 'remark-parse';
import { unified } from 'unified';

export interface Table {
  header: string[];
  rows: string[][];
}

// Apart from the outline's parser: GitHub's extensions slow parsing down, and few plans need their tables read.
const parser = unified().use(remarkParse).use(remarkGfm);

function tablesUnder(node: Nodes): Table[] {
  if (node.type !== 'table') return 'children' in node ? node.children.flatMap(tablesUnder) : [];
  const [header = [], ...rows] = node.children.map((row) => row.children.map((cell) => toString(cell).trim()));
  return [{ header, rows }];
}

/** The tables of a piece of Markdown, with their cells as plain text. */
export const tablesIn = (markdown: string): Table[] =>
  markdown.includes('|') ? tablesUnder(parser.parse(markdown)) : [];
