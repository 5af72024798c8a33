import { defuse, plainText } from '@shared/escapes';
import { clip, dollars } from '@shared/text';
import claude from './claude.agent';
import { parseEvent } from './reading';
import type { Agent, AgentEvent } from './types';

const RESULT_LINES = 6;
const [DIM, RED, GREEN, YELLOW, CYAN] = [90, 31, 32, 33, 36];

const line = (colour: number, text: string): string => `\x1b[${colour}m${plainText(text)}\x1b[0m\n`;

function excerpt(text: string): string {
  const lines = text.trimEnd().split('\n');
  const more = lines.length > RESULT_LINES ? [`… ${lines.length - RESULT_LINES} more lines`] : [];
  return [...lines.slice(0, RESULT_LINES), ...more].map((each) => `  ${clip(each, 300)}`).join('\n');
}

function render(event: AgentEvent): string {
  switch (event.type) {
    case 'note':
      return line(DIM, event.text);
    case 'message':
      return plainText(event.text) + (event.partial ? '' : '\n');
    case 'tool':
      if (event.kind === 'command') return line(CYAN, `$ ${clip(event.text, 2000)}`);
      return event.kind === 'edit' ? line(YELLOW, `± ${event.text}`) : line(DIM, `· ${event.text}`);
    case 'tool-result':
      return event.text.trim() === '' ? '' : line(event.failed ? RED : DIM, excerpt(event.text));
    case 'usage':
      return line(
        DIM,
        `${event.tokens.toLocaleString('en')} tokens${event.costUsd === null ? '' : `, cost ${dollars(event.costUsd)}`}${event.isTotal ? ' in all' : ''}`,
      );
    case 'denied':
      return line(RED, `Denied: ${event.action}`);
    case 'background':
    case 'thread':
      return '';
    case 'failure':
      return line(RED, event.failure.message);
    case 'finished':
      return event.ok ? line(GREEN, 'Finished') : '';
  }
}

/** The events in one line of a log. Null if the line is to be shown as it is. */
function eventsIn(raw: string, agent: Agent | undefined): AgentEvent[] | null {
  const event = parseEvent(raw);
  if (!event) return null;
  if (agent?.read) return agent.read(event);
  // Scripts often pass on Claude Code's JSON. Any other JSON is the script's own output.
  const events = claude.read(event);
  return events.length > 0 ? events : null;
}

/** Where events are expected, a long line that is none is a piece of one, and not worth showing whole. */
function renderPlain(raw: string, agent: Agent | undefined): string {
  return agent?.read && raw.length > 2000 ? line(DIM, clip(raw, 200)) : defuse(raw);
}

/** Turns a stretch of a log into what a person would want to read. */
export function renderActivity(log: string, agent: Agent | undefined): string {
  let rendered = '';
  let isMidLine = false;
  for (const raw of log.split(/(?<=\n)/)) {
    const events = eventsIn(raw, agent);
    if (!events) rendered += renderPlain(raw, agent);
    for (const event of events ?? []) {
      const isPartial = event.type === 'message' && event.partial === true;
      if (isMidLine && !isPartial) rendered += '\n';
      rendered += render(event);
      isMidLine = isPartial;
    }
  }
  return rendered;
}
