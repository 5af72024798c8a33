import { MINUTE, type Settings } from '@shared/settings';
import type { AgentName } from '@shared/words';
import { agentStatus } from '../agents/registry';
import type { ProjectStore } from '../db/project-store';

const UNKNOWN_RESET_MS = 15 * MINUTE;
const LOGIN_CACHE_MS = 10 * MINUTE;
/** A reset that lies in the past must not turn into a tight loop. */
const SHORTEST_HOLD_MS = 2000;

type Holds = Partial<Record<AgentName, number>>;

/** What is known of the user's account with each agent: its kind of login, and any usage limit that holds it. */
export class Accounts {
  private readonly logins = new Map<AgentName, { at: number; isSubscription: Promise<boolean> }>();

  static async load(store: ProjectStore): Promise<Accounts> {
    return new Accounts(store, await store.value<Holds>('holds', {}));
  }

  private constructor(
    private readonly store: ProjectStore,
    private readonly holds: Holds,
  ) {}

  heldUntil(agent: AgentName): number {
    return this.holds[agent] ?? 0;
  }

  async hold(agent: AgentName, resetsAt: number | undefined): Promise<void> {
    const now = Date.now();
    this.holds[agent] =
      resetsAt && resetsAt > now - MINUTE ? Math.max(resetsAt, now + SHORTEST_HOLD_MS) : now + UNKNOWN_RESET_MS;
    await this.store.saveValue('holds', this.holds);
  }

  async release(agent: AgentName): Promise<void> {
    this.holds[agent] = 0;
    await this.store.saveValue('holds', this.holds);
  }

  isSubscription(agent: AgentName, settings: Settings): Promise<boolean> {
    const known = this.logins.get(agent);
    if (known && Date.now() - known.at < LOGIN_CACHE_MS) return known.isSubscription;
    const isSubscription = agentStatus(agent, settings).then(({ login }) => login === 'subscription');
    this.logins.set(agent, { at: Date.now(), isSubscription });
    return isSubscription;
  }
}
