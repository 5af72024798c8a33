import { oneLine } from '@shared/text';

/** What an agent said outright, as opposed to what its prose might suggest. */
export interface Markers {
  promise: string | null;
  verdict: string | null;
  question: string | null;
  /** The message without its markers. */
  body: string;
}

const MARKER = /^<(promise|verdict|question)>((?:(?!<\/?\1>).)*)<\/\1>$/;
const FENCE = /^\s*(?:(?:[-*+]|\d+[.)])\s+)?(`{3,}|~{3,})(.*)$/;

/** For each line, whether it belongs to a fenced code block. */
function fencedLines(lines: string[]): boolean[] {
  let open: string | null = null;
  return lines.map((line) => {
    const [, fence, rest = ''] = FENCE.exec(line) ?? [];
    if (open === null) {
      if (fence && !rest.includes('`')) open = fence;
      return open !== null;
    }
    if (fence?.startsWith(open) && rest.trim() === '') open = null;
    return true;
  });
}

/**
 * Reads markers that stand on a line of their own, outside code fences. A plain output stream also holds echoed
 * prompts and tool output, so there only the last line counts.
 */
export function readMarkers(message: string, where: 'anywhere' | 'last-line'): Markers {
  const lines = message.trimEnd().split(/\r?\n/);
  const inFence = fencedLines(lines);
  const found: Record<string, string> = {};
  const body = lines.filter((line, index) => {
    const counts = !inFence[index] && (where === 'anywhere' || index === lines.length - 1);
    const [, tag, text] = (counts && MARKER.exec(line.trim())) || [];
    if (tag === undefined || text === undefined) return true;
    found[tag] = oneLine(text);
    return false;
  });
  return {
    promise: found.promise ?? null,
    verdict: found.verdict ?? null,
    question: found.question || null,
    body: body.join('\n').trim(),
  };
}
