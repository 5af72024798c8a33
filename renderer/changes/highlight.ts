import { pickRanges, tokenize, type HunkData, type HunkTokens } from 'react-diff-view';
import { refractor } from 'refractor';
import jsx from 'refractor/jsx';
import toml from 'refractor/toml';
import tsx from 'refractor/tsx';
import { changedWords } from './changed-words';

for (const language of [jsx, tsx, toml]) refractor.register(language);
refractor.alias({
  javascript: ['mjs', 'cjs'],
  typescript: ['mts', 'cts'],
  rust: ['rs'],
  c: ['h'],
  markup: ['vue', 'svelte'],
});

/** Beyond this, highlighting would hold up the window. */
const MAX_CHARS = 100_000;

// react-diff-view expects the list of nodes that older versions of refractor gave.
const highlighter = { highlight: (text: string, language: string) => refractor.highlight(text, language).children };

export function highlight(hunks: HunkData[], path: string): HunkTokens | undefined {
  const size = hunks.flatMap(({ changes }) => changes).reduce((sum, { content }) => sum + content.length, 0);
  if (size > MAX_CHARS) return undefined;
  const language = path.split('.').at(-1)?.toLowerCase() ?? '';
  const enhancers = [pickRanges(...changedWords(hunks))];
  return tokenize(
    hunks,
    refractor.registered(language) ? { highlight: true, refractor: highlighter, language, enhancers } : { enhancers },
  );
}
