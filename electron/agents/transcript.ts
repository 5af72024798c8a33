import { plainText } from '@shared/escapes';
import type { Denial } from '@shared/model/phase';
import type { RunFailure } from '@shared/model/run';
import type { Usage } from '@shared/model/spending';
import { clipStart } from '@shared/text';
import { commandDenial } from './permissions';
import { parseEvent } from './reading';
import type { Agent, AgentEvent } from './types';

const MAX_MESSAGE_CHARS = 1_000_000;
const MAX_DENIALS = 20;

/** What an agent's events add up to. It keeps conclusions only, so its size does not grow with the output. */
export class Transcript {
  /** The latest thing that the agent said after its last use of a tool. */
  message = '';
  readonly usage: Usage = { tokens: 0, costUsd: null };
  readonly denials: Denial[] = [];
  isFinished = false;
  isHopeless = false;
  private failure: RunFailure | null = null;
  private lastTool: Extract<AgentEvent, { type: 'tool' }> | undefined;

  constructor(private readonly agent: Agent) {}

  read(line: string): void {
    const event = parseEvent(line);
    if (!event) return;
    for (const meaning of this.agent.read?.(event) ?? []) this.add(meaning);
  }

  /**
   * Why the run failed, or null if it succeeded. For a CLI that prints events, exit code 0 is not enough: it has to
   * have printed its final event.
   */
  failureAt(exitCode: number, terminalOutput: string): RunFailure | null {
    if (this.failure && this.failure.kind !== 'crash') return this.failure;
    const endedProperly = this.agent.read ? this.isFinished : exitCode === 0;
    if (endedProperly && !this.failure) return null;

    const lastWords = this.failure?.message || clipStart(plainText(terminalOutput).trim(), 600);
    const explained = this.agent.explainExit?.(exitCode, lastWords);
    if (explained) return explained;
    const ending = exitCode === 0 ? 'ended without a result' : `exited with code ${exitCode}`;
    const detail = lastWords ? `: ${lastWords}` : '.';
    return { kind: 'crash', message: `${this.agent.label} ${ending}${detail}` };
  }

  private add(event: AgentEvent): void {
    switch (event.type) {
      case 'message':
        this.message = clipStart(event.partial ? this.message + event.text : event.text, MAX_MESSAGE_CHARS);
        break;
      case 'tool':
        this.message = '';
        this.isFinished = false;
        this.lastTool = event;
        break;
      case 'tool-result':
        this.message = '';
        if (event.denied && this.lastTool?.kind === 'command') this.deny(commandDenial(this.lastTool.text));
        break;
      case 'denied':
        this.deny(event.denial);
        break;
      case 'usage':
        this.usage.tokens += event.tokens;
        if (event.costUsd !== null) this.usage.costUsd = (this.usage.costUsd ?? 0) + event.costUsd;
        break;
      case 'failure':
        // After a usage limit or a hopeless failure, the CLI reports the same failure again with less detail.
        if (!this.isHopeless && this.failure?.kind !== 'usage-limit') this.failure = event.failure;
        this.isHopeless ||= event.hopeless === true;
        break;
      case 'finished':
        this.isFinished = true;
        this.message = event.message || this.message;
        if (event.ok && !this.isHopeless) this.failure = null;
        break;
      case 'note':
        break;
    }
  }

  private deny(denial: Denial): void {
    const isKnown = this.denials.some(({ action }) => action === denial.action);
    if (!isKnown && this.denials.length < MAX_DENIALS) this.denials.push(denial);
  }
}
