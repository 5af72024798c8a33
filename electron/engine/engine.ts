import type { AppEvent } from '@shared/views';
import { openDatabase } from '../db/open';
import { ProjectStore } from '../db/project-store';
import { RunStore } from '../db/run-store';
import { TaskStore } from '../db/task-store';
import { recordHooksIn } from '../git/run';
import { TreeRegistry } from '../runners/registry';
import type { AppLog } from '../support/app-log';
import type { Home } from '../support/home';
import { newId } from '../support/ids';
import { Accounts } from '../state/accounts';
import { Lookout } from '../watchers/watchers';
import { Projects } from '../state/projects';
import { recover } from './recovery';
import type { Services } from '../state/services';
import { closeShell } from '../workspace/shell';
import { installShims } from '../runs/shims';
import { Supervisor } from './supervisor';
import { Tasks } from '../state/tasks';

export interface Engine extends Services {
  supervisor: Supervisor;
  lookout: Lookout;
  /** Returns the function that ends the subscription. */
  subscribe(listener: (event: AppEvent) => void): () => void;
  /** Pauses running work, waits until its processes are dead and its state is saved, and closes the database. */
  stop(): Promise<void>;
}

/** Starts the engine on a data folder whose lock the caller holds. */
export async function startEngine(home: Home, log: AppLog): Promise<Engine> {
  const database = await openDatabase(home.database);
  const listeners = new Set<(event: AppEvent) => void>();
  const emit = (event: AppEvent): void => listeners.forEach((listener) => listener(event));

  const projectStore = new ProjectStore(database.db);
  const projects = await Projects.load(projectStore, () => {
    emit({ type: 'projects' });
    supervisor.reschedule();
  });
  const tasks = new Tasks(new TaskStore(database.db), projects, (task, card) => {
    supervisor.taskChanged(task);
    emit({ type: 'card', card });
  });
  const services: Services = {
    home,
    log,
    projects,
    tasks,
    runs: new RunStore(database.db),
    accounts: await Accounts.load(projectStore),
    trees: new TreeRegistry(home.at('processes', newId())),
    terminals: new Map(),
    emit,
  };
  const lookout = new Lookout(services);
  const supervisor = new Supervisor(services, (task, job) => {
    // A merge moves the base under every other card; any other job may have moved only its own branch.
    if (job.step === 'merge') void lookout.lookAtAll();
    else if (task.stage === 'finished') void lookout.lookAt(task.id);
  });

  installShims(home);
  recordHooksIn(services.trees);
  await recover(services, lookout);
  supervisor.start();
  lookout.start();

  return {
    ...services,
    supervisor,
    lookout,
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    async stop() {
      supervisor.stop();
      await Promise.allSettled(tasks.active.map(({ id }) => tasks.dispatch(id, { type: 'interrupted' })));
      await Promise.allSettled([
        supervisor.settled(),
        lookout.stop(),
        ...[...services.terminals.keys()].map((id) => closeShell(services, id)),
      ]);
      await tasks.drained();
      services.trees.close();
      await database.close();
    },
  };
}
