/** The parts of a task that the fourth migration changes. */
export interface TaskOfFormat3 {
  flow: { critique?: object | null; replans?: number };
  plan: object;
}

export const toFormat4 = ({ flow: { critique, replans, ...flow }, ...task }: TaskOfFormat3): object => ({
  ...task,
  flow,
  plan: { ...task.plan, critique: critique ?? undefined, replans },
});
