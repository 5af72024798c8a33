// What a person does to a task. Each action also notes in the world what they chose, were promised or agreed to.
import { grantFor, isSpent } from '../limits';
import { nextUndo } from '../rewind';
import { viewOf } from '../view';
import { exit, launch } from './machine';
import { must } from './world';

export function command(world, type) {
  if (!world.send({ type, text: 'A note' })) return;
  if (type === 'approve' || type === 'request-changes' || type === 'update') world.hasConsent = true;
  if (type === 'start') world.hasConsent = world.startsWithoutPlan;
  if (type === 'start') forgetFlags(world);
}

/** The limits that the card says are spent, each with the total that it says Retry would allow. */
function offers(world) {
  const { stop, activity } = viewOf(world.task, world.context);
  const total = (pattern) => (activity === 'idle' && Number(pattern.exec(stop?.message)?.[1])) || null;
  return {
    budget: total(/allows \$([\d.]+) in all/),
    'max-iterations': total(/allows (\d+) in all/),
    'daily-budget': total(/allows \$([\d.]+) today/),
  };
}

export function retry(world) {
  const offered = offers(world);
  const reasons = Object.keys(offered).filter((reason) => offered[reason]);
  if (offered.budget) world.promised.budget.set(world.task.stop.cause.itemId, offered.budget);
  if (offered['max-iterations']) world.promised.iterations = offered['max-iterations'];
  if (offered['daily-budget']) {
    must(isSpent(world.context.dailyLimit), 'A cap with room in it is said to be spent');
    [world.promised.today, world.day.grant] = [offered['daily-budget'], grantFor(world.context.dailyLimit)];
  }
  if (!world.send({ type: 'resume' }) || reasons.length === 0) return;
  for (const reason of reasons) world.count(`retry at ${reason}`);
  must(!Object.values(offers(world)).some(Boolean), 'Retry left a limit in the way');
}

export function move(world, column, saysYes) {
  const { planVersion: version, column: from } = world.view;
  const building = version ? { kind: 'approve-plan', version } : { kind: 'build-without-plan' };
  const answer = saysYes ? (column === 'done' ? { kind: 'finish', how: 'mark' } : building) : undefined;
  const jobs = world.jobIds;
  if (!world.send({ type: 'move', column, answer })) return;
  if (column === from) return must(world.jobIds === jobs, 'A reorder touched the agent');
  world.moves++;
  if (column === 'planning' || column === 'plan-review') world.hasConsent = false;
  if (column === 'building' && (saysYes || (world.startsWithoutPlan && !version))) world.hasConsent = true;
}

export function merge(world, confirmed) {
  const wasProven = world.isProven();
  if (!world.send({ type: 'merge', confirmed })) return;
  must(confirmed || wasProven, 'A merge of unverified work was not asked about');
}

export function redo(world) {
  world.send({ type: 'redo', itemId: world.view.ownItems[0]?.id ?? 'none', feedback: 'Again' });
}

export function settleItem(world, which, status) {
  if (world.send({ type: 'set-status', itemId: world.view.ownItems[which]?.id ?? 'none', status }))
    world.count('item settled by hand');
}

/** With `undoes`, it is undone at once, which must leave the card as it was. */
export function rewind(world, undoes) {
  const shown = () => {
    const { column, ralphStatus, activity, verification, stop, items } = viewOf(world.task, world.context);
    return JSON.stringify([column, ralphStatus, activity, verification, stop, items.length]);
  };
  const [before, wasAtRest] = [shown(), world.task.jobs.length === 0 && world.live.length === 0];
  if (!world.send({ type: 'rewind', target: `0 false`, iteration: 1 }) || !undoes || !wasAtRest) return;
  const finishIt = () => (launch(world), exit(world, 0, 15));
  finishIt();
  if (!world.send({ type: 'rewind', target: nextUndo(world.task).target, iteration: null })) return;
  finishIt();
  // A pipeline goes straight on if its settings have come to ask for a review or a merge.
  if (world.task.jobs.length > 0) return;
  must(shown() === before, `Undo left ${shown()} where it was ${before}`);
  world.count('undo');
}

export function editByHand(world) {
  if (
    world.view.ralphStatus !== 'completed' ||
    world.view.isMerged ||
    world.task.jobs.length > 0 ||
    !world.task.workspace
  )
    return;
  world.hasEdits = !world.hasEdits;
  world.send({ type: 'head-seen', lastJobId: world.task.queue.lastJobId, head: world.head });
}

export function set(world, key, value, where) {
  const isShadowed = where === 'project' && key in world.task.brief.settings;
  if (where === 'project') world.project = { ...world.project, [key]: value };
  const latest = isShadowed ? world.task.brief.settings[key] : value;
  if (key === 'budget' && !isShadowed) world.promised.budget.clear();
  if (key === 'maxIterations' && !isShadowed) world.promised.iterations = null;
  world.chosen[key] = latest;
  world.send(
    where === 'project' ? { type: 'project-changed', keys: [key] } : { type: 'edit', settings: { [key]: value } },
  );
  if (world.live.length > 0) world.count('setting changed mid-run');
}

export function pipeline(world, flags) {
  const promised = world.promised.iterations;
  // Driving one card is a Retry where iterations are concerned, though never where money is.
  const isOutOfIterations = world.task.stop?.cause.reason === 'max-iterations';
  world.promised.iterations = (isOutOfIterations && offers(world)['max-iterations']) || promised;
  const run = { only: null, settings: flags, maxPasses: 10, passes: 1 };
  const isAccepted = world.send({ type: 'pipeline', run, isSolo: true });
  if (isAccepted && world.task.jobs.length > 0) forgetFlags(world);
  else world.promised.iterations = promised;
  if (!isAccepted || (world.view.column === 'done' && world.task.jobs.length === 0)) return;
  Object.assign(world.chosen, flags);
}

function forgetFlags(world) {
  world.chosen = { ...world.project, ...world.task.brief.settings };
}

export function setDailyCap(world, setting) {
  [world.day.grant, world.promised.today] = [null, null];
  world.day.setting = setting;
}

export function nextDay(world) {
  [world.day.spent, world.day.grant, world.promised.today] = [0, null, null];
  must(
    !/Today's cap .* is spent/.test(viewOf(world.task, world.context).stop?.message),
    "Yesterday's cap is still spent",
  );
}

export function restart(world) {
  world.live = [];
  world.send({ type: 'interrupted' });
  world.send({ type: 'recovered' });
}
