import { Transcript } from '../transcript';
import type { AgentDriver } from '../types';

/** The transcript of a run that printed these lines. An object stands for its JSON. */
export function transcriptOf(driver: AgentDriver, ...lines: (object | string)[]): Transcript {
  const transcript = new Transcript({ ...driver, label: 'Agent' });
  for (const line of lines) transcript.read(typeof line === 'string' ? line : JSON.stringify(line));
  return transcript;
}
