import { defuse, plainText } from '@shared/escapes';
import { clip, dollars } from '@shared/text';
import claude from './claude.agent';
import { parseObject } from './reading';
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
      return line(DIM, `${event.tokens.toLocaleString('en')} tokens, cost ${dollars(event.costUsd)}`);
    case 'denied':
      return line(RED, `Denied: ${event.denial.action}`);
    case 'failure':
      return line(RED, event.failure.message);
    case 'finished':
      return event.ok ? line(GREEN, 'Finished') : '';
  }
}

/** Turns a stretch of a log into what a person would want to read. Scripts often pass on Claude Code's JSON. */
export function renderActivity(log: string, agent: Agent | undefined): string {
  let isMidLine = false;
  const rendered = log.split(/(?<=\n)/).flatMap((raw) => {
    const event = parseObject(raw);
    const events = event && (agent?.read ?? claude.read)?.(event);
    if (!events || (events.length === 0 && !agent?.read))
      return [agent?.read && raw.length > 2000 ? line(DIM, clip(raw, 200)) : defuse(raw)];
    return events.map((each) => {
      const isPartial = each.type === 'message' && each.partial === true;
      const lead = isMidLine && !isPartial ? '\n' : '';
      isMidLine = isPartial;
      return lead + render(each);
    });
  });
  return rendered.join('');
}
