import { stat } from 'node:fs/promises';
import { LIMITS } from '@shared/limits';
import type { Tokens } from '@shared/prices';
import { readRange } from '../support/files';
import { LineSplitter } from '../support/line-splitter';
import { parseEvent } from './reading';
import type { Json, UsageEvent } from './types';

const CHUNK_BYTES = 1_000_000;

/** All that a run has used, from a CLI that reports no cost. */
export function totalOf(parts: Tokens[]): UsageEvent {
  const tokens = parts.reduce((sum, { input, cached, output }) => sum + input + cached + output, 0);
  return { type: 'usage', tokens, costUsd: null, isTotal: true, parts };
}

/** The files in which a CLI records its conversations, a line of JSON at a time. Each line is read once. */
export class SessionFiles {
  private readonly files = new Map<string, { offset: number; lines: LineSplitter }>();

  constructor(private readonly onRecord: (record: Json, file: string) => void) {}

  async readNew(path: string): Promise<void> {
    const onLine = (line: string): void => this.onRecord(parseEvent(line) ?? {}, path);
    const file = this.files.get(path) ?? { offset: 0, lines: new LineSplitter(onLine, LIMITS.eventLineBytes) };
    this.files.set(path, file);
    const found = await stat(path);
    while (found.isFile() && file.offset < found.size) {
      const chunk = await readRange(path, file.offset, Math.min(CHUNK_BYTES, found.size - file.offset));
      if (chunk.length === 0) return;
      file.offset += chunk.length;
      file.lines.push(chunk);
    }
  }
}
