import type { Stage, Task } from '@shared/task';
import type { WorkflowName } from '@shared/words';
import { pipeline } from './pipeline';
import { prd } from './prd';
import { quick, ralph } from './ralph';
import { STANDARD_STAGES } from './stages/standard';
import { tasks } from './tasks';
import type { StageRule, Workflow } from './types';

const WORKFLOWS: Record<WorkflowName, Workflow> = { ralph, quick, tasks, prd, pipeline };

export const workflowOf = (task: Pick<Task, 'workflow'>): Workflow => WORKFLOWS[task.workflow];

export const ruleOf = (task: Task, stage: Stage): StageRule =>
  workflowOf(task).stages?.[stage] ?? STANDARD_STAGES[stage];
