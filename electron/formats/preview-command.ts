/** Servers that pay no heed to PORT, and the flags that give them one. */
const PORT_FLAGS: [server: RegExp, flags: string][] = [
  [/^vite(?: dev| serve| preview)?(?: -|$)/, '--port $PORT --strictPort'],
  [
    /^(?:astro dev|ng serve|webpack serve|webpack-dev-server|react-router dev|vitepress dev|docusaurus start|wrangler dev)\b/,
    '--port $PORT',
  ],
];

/** The command that starts a package's own server. Empty if it has none. */
export function packagePreview(manager: string, scripts: Record<string, string>): string {
  const name = ['dev', 'start', 'serve'].find((each) => scripts[each]);
  if (!name) return '';
  const [, flags] = PORT_FLAGS.find(([server]) => server.test(scripts[name] ?? '')) ?? [];
  return [`${manager} run ${name}`, flags && manager === 'npm' && '--', flags].filter(Boolean).join(' ');
}

/** The same for other projects, by the files at their top. */
export function otherPreview(files: string[]): string {
  const python = files.includes('uv.lock')
    ? 'uv run python'
    : files.includes('poetry.lock')
      ? 'poetry run python'
      : 'python3';
  if (files.includes('manage.py')) return `${python} manage.py runserver $PORT`;
  if (files.includes('config.ru'))
    return files.includes('Rakefile') ? 'bin/rails server --port $PORT' : 'bundle exec rackup --port $PORT';
  return files.includes('index.html') ? 'python3 -m http.server $PORT --bind 127.0.0.1' : '';
}
