import type { Project, Settings } from '@shared/settings';
import type { Job, Task } from '@shared/task';
import type { AppEvent } from '@shared/views';
import type { Column } from '@shared/words';
import type { RunStore } from '../db/run-store';
import type { TreeRegistry } from '../runners/registry';
import type { Terminal } from '../runners/terminal';
import type { AppLog } from '../support/app-log';
import type { Home } from '../support/home';
import type { Accounts } from './accounts';
import type { Projects } from './projects';
import type { Tasks } from './tasks';

/** The parts of a running engine that its jobs share. */
export interface Services {
  home: Home;
  log: AppLog;
  projects: Projects;
  tasks: Tasks;
  runs: RunStore;
  accounts: Accounts;
  trees: TreeRegistry;
  /** Live terminals, by the id of their run. */
  terminals: Map<string, Terminal>;
  emit(event: AppEvent): void;
}

/** What is needed to work on a task's files, inside a job or outside one. */
export interface TaskContext extends Services {
  task: Task;
  project: Project;
  settings: Settings;
}

/** Why a job was ended: where the card went. */
export class Superseded extends Error {
  constructor(readonly column: Column) {
    super('The job was superseded.');
  }
}

export interface JobContext extends TaskContext {
  job: Job;
  /** Aborted, with a `Superseded`, when the task no longer wants the job. */
  signal: AbortSignal;
  /** Aborted when the process should end now and what it has written should count. */
  wrapUp: AbortSignal;
  /** Identifies the job's processes to the `ralphboard` command. */
  token: string;
}

export const taskContext = (services: Services, task: Task): TaskContext => ({
  ...services,
  task,
  project: services.projects.get(task.projectId),
  settings: services.tasks.settingsOf(task),
});
