// Codex prints what it has used only when its turn has ended well, and without its subagents. Its session files have all
// of that, as it grows.
import { join } from 'node:path';
import type { z } from 'zod';
import type { Tokens } from '@shared/prices';
import { namesIn } from '../support/files';
import { eventOf, fields, number, text } from './fields';
import { SessionFiles, totalOf } from './session-files';
import type { Meter } from './types';

export const counts = fields({ input_tokens: number, cached_input_tokens: number, output_tokens: number });

const record = eventOf(() => ({ payload: fields({ model: text, info: fields({ total_token_usage: counts }) }) }));

export const tokensIn = ({ input_tokens, cached_input_tokens, output_tokens }: z.output<typeof counts>): Tokens => ({
  input: input_tokens - cached_input_tokens,
  cached: cached_input_tokens,
  output: output_tokens,
});

/** They are in folders by year, month and day. A run is in the latest two of each. */
async function latestFiles(folder: string, depth = 3): Promise<string[]> {
  const paths = (await namesIn(folder)).sort().map((name) => join(folder, name));
  if (depth === 0) return paths;
  return (await Promise.all(paths.slice(-2).map((path) => latestFiles(path, depth - 1)))).flat();
}

export function codexMeter(ownFolder: string): Meter {
  const models = new Map<string, string>();
  const used = new Map<string, Tokens>();
  const files = new SessionFiles((json, file) => {
    const { model, info } = record.parse(json).payload;
    if (model) models.set(file, model);
    if (info.total_token_usage.input_tokens > 0)
      used.set(file, { ...tokensIn(info.total_token_usage), model: models.get(file) });
  });
  return async (threads) => {
    for (const file of await latestFiles(join(ownFolder, 'sessions')))
      if (threads.some((id) => file.endsWith(`-${id}.jsonl`))) await files.readNew(file);
    return totalOf([...used.values()]);
  };
}
