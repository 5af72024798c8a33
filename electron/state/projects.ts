import { preferencesSchema, type Preferences, type Project } from '@shared/model/settings';
import { Refusal } from '@shared/refusal';
import { DEFAULT_PREFERENCES } from '@shared/settings';
import type { ProjectStore } from '../db/project-store';
import { masked } from '../support/webhook';

/** The projects and preferences, held in memory because every decision reads them. */
export class Projects {
  static async load(store: ProjectStore, onChange: () => void): Promise<Projects> {
    const preferences = { ...DEFAULT_PREFERENCES, ...(await store.value('preferences', preferencesSchema.partial())) };
    return new Projects(store, await store.all(), preferences, onChange);
  }

  private constructor(
    readonly store: ProjectStore,
    public all: Project[],
    public preferences: Preferences,
    private readonly onChange: () => void,
  ) {}

  /** The preferences as any client may see them. */
  get shownPreferences(): Preferences {
    return { ...this.preferences, notifyUrl: masked(this.preferences.notifyUrl) };
  }

  get(id: string): Project {
    const project = this.all.find((each) => each.id === id);
    if (!project) throw new Refusal('The project has been removed.');
    return project;
  }

  async save(project: Project): Promise<Project> {
    await this.store.save(project);
    const index = this.all.findIndex(({ id }) => id === project.id);
    this.all = index < 0 ? [...this.all, project] : this.all.with(index, project);
    this.onChange();
    return project;
  }

  async remove(id: string): Promise<void> {
    await this.store.remove(id);
    this.all = this.all.filter((project) => project.id !== id);
    this.onChange();
  }

  async setPreferences(patch: Partial<Preferences>): Promise<Preferences> {
    const preferences = { ...this.preferences, ...patch };
    await this.store.saveValue('preferences', preferences);
    this.preferences = preferences;
    this.onChange();
    return this.shownPreferences;
  }
}
