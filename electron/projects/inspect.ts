import { basename } from 'node:path';
import { messageOf, Refusal } from '@shared/refusal';
import { readDocument, type Document } from '../formats/document';
import { readText } from '../support/files';

export interface InspectedFile extends Document {
  text: string;
}

/** Reads a plan, PRD or task list from disk. It needs no project and no running app. */
export async function inspectFile(path: string, tag?: string): Promise<InspectedFile> {
  const text = await readText(path);
  if (text === null) throw new Refusal(`${path} is not a file.`);
  try {
    return { ...readDocument(text, basename(path), tag), text };
  } catch (error) {
    throw new Refusal(`${basename(path)}: ${messageOf(error)}`);
  }
}
