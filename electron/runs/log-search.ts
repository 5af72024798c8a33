import { plainText } from '@shared/escapes';
import type { Run } from '@shared/model/run';
import { clip, clipStart, oneLine } from '@shared/text';
import type { LogMatch, LogSearch } from '@shared/views';
import { renderActivity } from '../agents/activity';
import { agentNamed } from '../agents/registry';
import type { Agent } from '../agents/types';
import { Home } from '../support/home';
import { readPage } from './log-pages';

const MAX_LISTED = 200;
const AROUND_CHARS = 60;
const LINES_AFTER = 10;

function excerptOf(text: string, wanted: string): string {
  const at = text.toLowerCase().indexOf(wanted);
  const [before, after] = [text.slice(0, at).split('\n').at(-1) ?? '', text.slice(at).split('\n')[0] ?? ''];
  return oneLine(clipStart(before, AROUND_CHARS) + clip(after, wanted.length + 2 * AROUND_CHARS));
}

/** Finds the text, in any case, in a line as a person reads it. `text` is in lower case. */
function matchIn(line: string, text: string, agent: Agent | undefined): Pick<LogMatch, 'view' | 'excerpt'> | null {
  const raw = plainText(line);
  // In a line of JSON, a quote or a backslash has another before it.
  const spelling = [text, JSON.stringify(text).slice(1, -1)].find((each) => raw.toLowerCase().includes(each));
  if (spelling === undefined) return null;
  const activity = plainText(renderActivity(line, agent));
  return activity.toLowerCase().includes(text)
    ? { view: 'activity', excerpt: excerptOf(activity, text) }
    : { view: 'raw', excerpt: excerptOf(raw, spelling) };
}

/** Reads one log from end to end, a page at a time, so that its size costs no memory and holds nothing up. */
async function searchRun(home: Home, run: Run, text: string, found: LogSearch, signal: AbortSignal): Promise<void> {
  const agent = run.agent ? agentNamed(run.agent) : undefined;
  for (let from = 0; !signal.aborted;) {
    const { data, to } = await readPage(home.runFile(run, 'log'), {
      from,
      wholeLines: agent?.read !== undefined,
      isLive: false,
    });
    if (to <= from) return;
    let [latest, linesSince]: [LogMatch | undefined, number] = [undefined, 0];
    for (let start = 0; start < data.length;) {
      const end = data.indexOf('\n', start) + 1 || data.length;
      const match = matchIn(data.toString('utf8', start, end), text, agent);
      if (match) {
        [latest, linesSince] = [{ runId: run.id, ...match, until: from + end }, 0];
        if (found.total++ < MAX_LISTED) found.matches.push(latest);
      } else if (latest && linesSince++ < LINES_AFTER) latest.until = from + end;
      start = end;
    }
    from = to;
  }
}

/** Searches these runs, the latest first. What it has found when the signal aborts is returned as it is. */
export async function searchLogs(home: Home, runs: Run[], text: string, signal: AbortSignal): Promise<LogSearch> {
  const found: LogSearch = { total: 0, matches: [] };
  for (const run of runs.toReversed()) await searchRun(home, run, text.toLowerCase(), found, signal);
  return found;
}
