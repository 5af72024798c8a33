import { join } from 'node:path';
import type { Board } from './board';

/** Adds the project, with a `claude` that is never done, changes a file in each run and reports that the run cost `dollars`. */
export function addSpendingProject(board: Board, dollars: number, ...settings: string[]) {
  const result = JSON.stringify({ type: 'result', is_error: false, result: 'More to do', total_cost_usd: dollars });
  const script = `#!/bin/sh\n[ "$1" = auth ] && exit\ntouch "$RALPHBOARD_ITERATION.txt"; echo '${result}'\n`;
  board.write({ claude: script }, join(board.scratch, 'bin'));
  return board.ok('project', 'add', '--agent=claude', '--max-iterations=50', ...settings);
}
