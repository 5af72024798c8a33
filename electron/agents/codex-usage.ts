// Codex prints what it has used only when its turn has ended well, and without its subagents. Its session files have all
// of that, as it grows.
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Tokens } from '@shared/prices';
import { namesIn, readRange } from '../support/files';
import { eventOf, fields, number, text } from './fields';
import { parseEvent } from './reading';
import type { UsageEvent } from './types';

const [HEAD_BYTES, TAIL_BYTES] = [500_000, 1_000_000];

export const tokenCounts = fields({ input_tokens: number, cached_input_tokens: number, output_tokens: number });

const record = eventOf(() => ({ payload: fields({ model: text, info: fields({ total_token_usage: tokenCounts }) }) }));

type Counts = ReturnType<typeof tokenCounts.parse>;

export function usageOf(threads: { counts: Counts; model?: string }[]): UsageEvent {
  const parts = threads.map(({ counts, model }): Tokens => {
    const { input_tokens: input, cached_input_tokens: cached, output_tokens: output } = counts;
    return { model, input: input - cached, cached, output };
  });
  const tokens = parts.reduce((sum, { input, cached, output }) => sum + input + cached + output, 0);
  return { type: 'usage', tokens, costUsd: null, isTotal: true, parts };
}

/** They are in folders by year, month and day. A run is in the latest two of each. */
async function latestFiles(folder: string, depth = 3): Promise<string[]> {
  const paths = (await namesIn(folder)).sort().map((name) => join(folder, name));
  if (depth === 0) return paths;
  return (await Promise.all(paths.slice(-2).map((path) => latestFiles(path, depth - 1)))).flat();
}

async function readThread(file: string): Promise<{ counts: Counts; model: string }[]> {
  const found = await stat(file);
  if (!found.isFile()) return [];
  const lastWith = async (
    word: string,
    from: number,
    length: number,
  ): Promise<ReturnType<typeof record.parse>['payload']> => {
    const lines = String(await readRange(file, from, length)).split('\n');
    const event = lines
      .filter((line) => line.includes(word))
      .map(parseEvent)
      .findLast(Boolean);
    return record.parse(event ?? {}).payload;
  };
  const { model } = await lastWith('"type":"turn_context"', 0, HEAD_BYTES);
  const { info } = await lastWith('"total_token_usage":{', Math.max(0, found.size - TAIL_BYTES), TAIL_BYTES);
  return [{ counts: info.total_token_usage, model }];
}

export async function usageOnDisk(codexHome: string, threads: string[]): Promise<UsageEvent> {
  const files = (await latestFiles(join(codexHome, 'sessions'))).filter((file) =>
    threads.some((id) => file.endsWith(`-${id}.jsonl`)),
  );
  return usageOf((await Promise.all(files.map(readThread))).flat());
}
