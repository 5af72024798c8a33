import { z } from 'zod';
import { AGENT_NAMES, type AgentName } from '@shared/agents';
import type { Settings } from '@shared/model/settings';
import { HOUR, MINUTE } from '@shared/settings';
import { agentNamed, agentStatus } from '../agents/registry';
import { ProjectStore } from '../db/project-store';

const UNKNOWN_RESET_MS = 15 * MINUTE;
const LOGIN_CACHE_MS = 10 * MINUTE;
/** A reset that lies in the past must not turn into a tight loop. */
const SHORTEST_HOLD_MS = 2000;
/** No provider has a limit that lasts longer than a month. */
const LONGEST_HOLD_MS = 32 * 24 * HOUR;

const holdsSchema = z.record(z.string(), z.number());
const subscriptionsSchema = z.array(z.enum(AGENT_NAMES));

/** What is known of the user's account with each agent: its kind of login, and any usage limit that holds it. */
export class Accounts {
  private readonly logins = new Map<AgentName, { at: number; checked: Promise<void> }>();

  static async load(store: ProjectStore): Promise<Accounts> {
    const holds = await store.value('holds', holdsSchema);
    return new Accounts(store, holds ?? {}, (await store.value('subscriptions', subscriptionsSchema)) ?? []);
  }

  private constructor(
    private readonly store: ProjectStore,
    private readonly holds: z.infer<typeof holdsSchema>,
    /** The agents that were last seen to be logged in with a subscription. */
    public subscriptions: AgentName[],
  ) {}

  /** An account is an agent, or one model of it: see `accountOf`. */
  heldUntil(account: string): number {
    return this.holds[account] ?? 0;
  }

  async hold(account: string, resetsAt: number | undefined): Promise<void> {
    const now = Date.now();
    const isCredible = resetsAt !== undefined && resetsAt > now - MINUTE && resetsAt < now + LONGEST_HOLD_MS;
    this.holds[account] = isCredible ? Math.max(resetsAt, now + SHORTEST_HOLD_MS) : now + UNKNOWN_RESET_MS;
    await this.store.saveValue('holds', this.holds);
  }

  async release(account: string): Promise<void> {
    this.holds[account] = 0;
    await this.store.saveValue('holds', this.holds);
  }

  /** Brings `subscriptions` up to date for this agent, if the default budget would depend on that. */
  async checkLogin(agent: AgentName, settings: Settings): Promise<void> {
    const hasCost = agentNamed(agent).reportsCost || settings.prices.length > 0;
    if (!hasCost || settings.budget !== null) return;
    const known = this.logins.get(agent);
    if (known && Date.now() - known.at < LOGIN_CACHE_MS) return known.checked;
    const checked = this.askForLogin(agent, settings);
    this.logins.set(agent, { at: Date.now(), checked });
    return checked;
  }

  private async askForLogin(agent: AgentName, settings: Settings): Promise<void> {
    const isSubscription = (await agentStatus(agent, settings)).login === 'subscription';
    if (isSubscription === this.subscriptions.includes(agent)) return;
    const others = this.subscriptions.filter((other) => other !== agent);
    this.subscriptions = isSubscription ? [...others, agent] : others;
    await this.store.saveValue('subscriptions', this.subscriptions);
  }
}
