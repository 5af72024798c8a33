// The parts of a prompt that say how things stand: the loop, the checks, the proofs and what is permitted.
import { attachmentPath, SCREENSHOT_FOLDER, SENT_WITH } from '@shared/attachments';
import type { Item } from '@shared/model/item';
import type { Settings } from '@shared/model/settings';
import type { Task } from '@shared/model/task';
import { bullets, clip, code, count, oneLine } from '@shared/text';
import { acceptanceOf } from '../core/acceptance';
import { attachmentsOf } from '../core/attachments';
import { standingDenials } from '../core/denials';
import { refusedHosts } from '../core/notices';
import { openItemsOf } from '../core/plan-parts';
import { MAX_SCREENSHOTS } from '../core/screenshots';
import { stackedOn } from '../core/task';
import { PORTS_EACH } from '../runners/ports';

const MAX_LISTED = 30;

export function aboutChecks({ checks, setup }: Settings): string {
  if (checks.length === 0) return 'The project has no checks, so run whatever tests it has yourself.';
  const installed = setup ? `, after ${code(setup)}` : '';
  return `The app runs these from the top of the repository${installed}. The work is not done until they pass:\n\n${bullets(checks.map(code))}`;
}

export function aboutProofs(task: Task, settings: Settings): string {
  const hasChecks = settings.checks.length > 0;
  const { commands } = acceptanceOf(task, settings);
  const listed = commands.slice(0, MAX_LISTED).map((command) => `\n  - ${code(clip(command, 500))}`);
  const proofs = [
    hasChecks &&
      `The checks run in a clean checkout of your commit. It has no ignored file of yours, ${settings.setup ? 'and nothing that you installed or built by hand' : 'apart from installed packages'}.`,
    hasChecks &&
      settings.testProofs &&
      "If you change a test, or how the checks run, the base's version is run against your code. New tests are run against the base's code, where they must fail.",
    'The diff is searched for tests that were skipped, focused or deleted.',
    listed.length > 0 &&
      `These Verify commands are run as they were approved, whatever the plan says by then:${listed.join('')}`,
    settings.secondOpinion && 'Another agent reads the diff, for work that is missing, faked or out of scope.',
  ].filter((line) => line !== false);
  return [
    `Nobody takes your word for it. Once the whole work is built, it is proven in these ways:\n\n${bullets(proofs)}`,
    'What is found is shown to the person who merges. If the task calls for a test to change, change it, and say why.',
  ].join('\n\n');
}

/** `iterationsLeft` are those after this one. */
export function aboutLoop(task: Task, item: Item | undefined, iterationsLeft: number): string {
  const open = openItemsOf(task);
  const [next] = open;
  const lastWord = !item && task.delivery.lastWord;
  return [
    iterationsLeft > 0
      ? `The loop may run ${count(iterationsLeft, 'more iteration')} after this one.`
      : 'This is the last iteration.',
    !item && next && `The plan has ${count(open.length, 'open item')}. Yours is the first: ${next.title}`,
    lastWord && `The iteration before you ended with these words:\n\n${lastWord.replace(/^/gm, '> ')}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

const BOARD = [
  '`ralphboard progress "TEXT"` puts a line on the card, for whoever looks in.',
  '`ralphboard task add "TITLE" --spec "TEXT"` proposes a card. Use it for work that you notice and that this task does not ask for.',
];

const IN_SANDBOX = [
  'You may run any command. You are in a sandbox: you can write in the working directory and in /tmp, which is emptied after this run.',
  'Of what you do with git, only the commits of your branch and your files are kept.',
  "The network reaches the project's package registries and the servers that you start, and no other port of this machine.",
].join(' ');

const aboutGuard = (allowed: string[]): string =>
  `You may edit the files of the working directory and of the scratch folder $TMPDIR, and run: ${allowed.join(', ')}. Any other command may be refused, and nobody is there to allow it.`;

/** `allowed` are the commands of a guarded agent, or null for one that may run any. */
export function aboutPermissions({ permissions, allowedHosts }: Settings, allowed: string[] | null): string {
  const hosts = allowedHosts.length > 0 ? ` It also reaches: ${allowedHosts.join(', ')}.` : '';
  const free =
    permissions === 'sandbox'
      ? IN_SANDBOX + hosts
      : 'You may run any command, but change nothing outside the working directory.';
  return `${allowed ? aboutGuard(allowed) : free}\n\n${bullets(BOARD)}`;
}

/** What earlier runs were refused, and this one would be too. Null if nothing. */
export function aboutRefusals(task: Task, settings: Settings): string | null {
  const refused = [
    ...standingDenials(task, settings).map(({ action }) => code(clip(oneLine(action), 200))),
    ...refusedHosts(task, settings).map((host) => `The host ${host}`),
  ];
  if (refused.length === 0) return null;
  return `These were refused, and would be again. Do without them, or ask if the work cannot be done so.\n\n${bullets(refused)}`;
}

/** Null for a task that holds no work of others. */
export function aboutStack(task: Task, { base }: Settings): string | null {
  if (!task.stack || stackedOn(task).length === 0) return null;
  const { commit, clashes } = task.stack;
  const own = `This branch holds the finished work of other tasks, which ${base} does not have yet. Your own work is what differs from ${commit}.`;
  if (clashes.length === 0) return own;
  return `${own}\n\nThose tasks conflict with each other in the files below, which were committed with any conflict markers in them. Resolving that, so that the intent of each side survives, is part of this task:\n\n${bullets(clashes)}`;
}

/** Null if there are none. */
export function aboutAttachments(task: Task): string | null {
  const lines = attachmentsOf(task).map(
    (file) => `${code(attachmentPath(file))}, sent with ${SENT_WITH[file.sentWith]}`,
  );
  if (lines.length === 0) return null;
  return `The user has attached these. Open each with your tool for reading files, pictures too, unless you have been shown it already. They are not part of the repository, so copy one if the work needs it there.\n\n${bullets(lines)}`;
}

export const SHOWING_THE_RESULT = [
  `If you start a server, use the port in RALPHBOARD_PORT. It and the ${PORTS_EACH - 1} after it are free, and other tasks have their own.`,
  `If the work changes something that can be seen, and you have a way to take screenshots, leave up to ${MAX_SCREENSHOTS} in ${SCREENSHOT_FOLDER}/. They are shown with the handover, and are not committed. One replaces an earlier one of the same name.`,
].join('\n\n');
