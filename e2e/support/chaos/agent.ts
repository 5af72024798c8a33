/**
 * An agent that does something else every time. It runs in another process, so it can use only its argument.
 * It notes what it leaves behind, and any other agent that is alive in its worktree.
 */
export async function chaoticAgent(a) {
  const fs = process.getBuiltinModule('node:fs');
  const { journal, seed } = a.data;
  const note = (entry) => fs.appendFileSync(journal, `${JSON.stringify(entry)}\n`);
  const startOf = (pid) => {
    const fields = fs.existsSync(`/proc/${pid}`) ? a.sh(`cat /proc/${pid}/stat 2>/dev/null || true`).toString() : '';
    const [state, ...rest] = fields.slice(fields.lastIndexOf(')') + 2).split(' ');
    return state === 'Z' ? undefined : rest[18];
  };
  const entries = fs.readFileSync(journal, 'utf8').split('\n').slice(0, -1).map(JSON.parse);
  const earlier = entries.filter(({ cwd }) => cwd === process.cwd());
  note({ cwd: process.cwd(), pid: process.pid, start: startOf(process.pid) });
  for (const { pid, start } of earlier.slice(-3)) if (startOf(pid) === start) note({ twoAlive: [pid, process.pid] });

  let state = ((seed + entries.length) * 7919) % 2147483647 || 1;
  const below = (n) => (state = (state * 48271) % 2147483647) % n;
  const left = new Map();
  let written = 0;
  const write = (file) => {
    left.set(file, `${file} by ${a.step} in ${process.cwd()}: ${process.pid} ${Date.now()} ${written++}\n`);
    a.write(file, left.get(file));
  };
  const own = `${process.pid}-${entries.length}`;
  const deeds = [
    () => write(`file-${own}.txt`),
    () => write(`file-${own}.txt`),
    () => write('shared.txt'),
    () => write(`notes/${own}.local`),
    () => (write(`app-${own}/index.txt`), a.sh(`cd app-${own}; git init -q; git add .; git commit -qm Start`)),
    () => a.sh('test -f "$(git rev-parse --git-dir)/MERGE_HEAD" || { git add -A; git commit -qm Work; } || true'),
    () => a.write('broken'),
    () => (a.write('broken'), a.write('excuse.local')),
    () => a.sh('rm -f broken'),
    () => a.sh('rm -f broken'),
    () => a.write(`node_modules/${own}/index.js`),
    () => a.sh('git switch -q --detach || true'),
  ];
  for (let count = 1 + below(4); count > 0; count--) deeds[below(deeds.length)]();
  if (a.exists('shared.txt') && a.read('shared.txt').includes('<<<<<<<') && below(3) > 0) write('shared.txt');
  for (const content of left.values()) note({ left: content });

  // Its time is what gives a kill something to hit.
  await new Promise((resolve) => setTimeout(resolve, below(200)));
  if (a.step === 'plan') return a.plan('One');
  if (below(10) === 0) process.exit(3);
  if (below(4) > 0) {
    if (fs.existsSync('IMPLEMENTATION_PLAN.md')) a.write('IMPLEMENTATION_PLAN.md', '- [x] One\n');
    a.done();
  }
}
