// Gemini CLI prints what it has used only at its end. Its session files have each request as it is answered.
import { join } from 'node:path';
import type { Tokens } from '@shared/prices';
import { namesIn } from '../support/files';
import { eventOf, fields, number, text } from './fields';
import { SessionFiles, totalOf } from './session-files';
import type { Meter } from './types';

const record = eventOf(() => ({
  id: text,
  model: text,
  tokens: fields({ input: number, cached: number, total: number }),
}));

/** What it thinks is paid for as output, and counted only in the total. */
export const tokensIn = (model: string, total: number, input: number, cached: number): Tokens => ({
  model,
  input: input - cached,
  cached,
  output: total - input,
});

/** A session's file, in the folder of whichever project it belongs to. */
async function findSession(ownFolder: string, id: string): Promise<string | undefined> {
  for (const project of await namesIn(join(ownFolder, 'tmp'))) {
    const folder = join(ownFolder, 'tmp', project, 'chats');
    const name = (await namesIn(folder)).find((each) => each.endsWith(`-${id.slice(0, 8)}.jsonl`));
    if (name) return join(folder, name);
  }
  return undefined;
}

export function geminiMeter(ownFolder: string): Meter {
  // A message is written again whenever it changes.
  const used = new Map<string, Tokens>();
  const files = new SessionFiles((json) => {
    const { id, model, tokens } = record.parse(json);
    if (tokens.total > 0) used.set(id, tokensIn(model, tokens.total, tokens.input, tokens.cached));
  });
  let main: string | undefined;
  return async ([session = '']) => {
    main ??= await findSession(ownFolder, session);
    if (main) {
      const subagents = join(main, '..', session);
      for (const file of [main, ...(await namesIn(subagents)).map((name) => join(subagents, name))])
        await files.readNew(file);
    }
    return totalOf([...used.values()]);
  };
}
