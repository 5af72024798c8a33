/** The parts of a task that the third migration changes. Like every migration, it knows nothing of today's types. */
export interface TaskOfFormat2 {
  phase: { name: string };
  loop: { takenBack: { files: string; ref: string } | null };
  delivery: object;
  undo: object | null;
}

export function toFormat3({ undo, loop: { takenBack, ...loop }, ...task }: TaskOfFormat2): object {
  const notice = takenBack && {
    kind: 'taken-back',
    message: `The changes to ${takenBack.files} are not part of the work. They are kept as ${takenBack.ref}.`,
    saved: takenBack.ref.split('/').slice(3).join('/'),
  };
  return {
    ...task,
    loop: { ...loop, refusals: [] },
    delivery: { ...task.delivery, message: null },
    leftStates: undo ? [{ ...undo, isUndone: false }] : [],
    notices: notice && task.phase.name !== 'merged' ? [notice] : [],
  };
}
