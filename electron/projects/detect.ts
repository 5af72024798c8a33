import { basename, join } from 'node:path';
import type { Settings } from '@shared/settings';
import type { Detection } from '@shared/views';
import { object, parseObject, text } from '../agents/reading';
import { detectBase, findRepository, localBranches } from '../git/repository';
import { fieldsOf, git } from '../git/run';
import { namesIn, readText } from '../support/files';

type Commands = Pick<Settings, 'setup' | 'checks'>;

function nodeCommands(files: string[], manifest: string): Commands {
  const { scripts, dependencies, devDependencies } = parseObject(manifest) ?? {};
  const managers = [
    ['pnpm-lock.yaml', 'pnpm', 'pnpm install --frozen-lockfile'],
    ['yarn.lock', 'yarn', 'yarn install'],
    ['bun.lock', 'bun', 'bun install'],
    ['package-lock.json', 'npm', 'npm ci'],
  ] as const;
  const needsPackages = Object.keys({ ...object(dependencies), ...object(devDependencies) }).length > 0;
  const [, manager, setup] = managers.find(([lock]) => files.includes(lock)) ?? [
    '',
    'npm',
    needsPackages ? 'npm install' : '',
  ];
  const names = ['lint', 'typecheck', 'test'].filter((name) =>
    /^(?!.*no test specified)./.test(text(object(scripts)[name])),
  );
  return {
    setup,
    checks: names.map((name) => (name === 'test' && manager !== 'bun' ? `${manager} test` : `${manager} run ${name}`)),
  };
}

const BY_FILE: [file: string, setup: string, check: string][] = [
  ['Cargo.toml', '', 'cargo test'],
  ['go.mod', '', 'go test ./...'],
  ['uv.lock', 'uv sync', 'uv run pytest'],
  ['poetry.lock', 'poetry install', 'poetry run pytest'],
  ['pyproject.toml', '', 'python3 -m pytest'],
  ['Gemfile', 'bundle install', 'bundle exec rake'],
  ['gradlew', '', './gradlew test'],
  ['pom.xml', '', 'mvn test'],
  ['mix.exs', 'mix deps.get', 'mix test'],
];

async function proposeCommands(repo: string, files: string[]): Promise<Commands> {
  const read = async (file: string): Promise<string> => (await readText(join(repo, file)).catch(() => null)) ?? '';
  if (files.includes('package.json')) return nodeCommands(files, await read('package.json'));
  const [, setup, check] = BY_FILE.find(([file]) => files.includes(file)) ?? [];
  if (check) return { setup: setup ?? '', checks: [check] };
  return { setup: '', checks: /^test:/m.test(await read('Makefile')) ? ['make test'] : [] };
}

/** Looks at a folder that is to become a project. It only reads. */
export async function detectProject(
  folder: string,
): Promise<Omit<Detection, 'agents' | 'proposed'> & { proposed: Omit<Detection['proposed'], 'agent'> }> {
  const path = await findRepository(folder);
  const [branches, files] = await Promise.all([localBranches(path), namesIn(path)]);
  const base = await detectBase(path, branches);
  const tracked = fieldsOf(await git(path, ['ls-files', '-z', '--', '.env*']));
  const copyFiles = files.filter(
    (file) => /^\.env(?:\.local|\.development|\.test)?$/.test(file) && !tracked.includes(file),
  );
  return {
    path,
    name: basename(path),
    branches,
    proposed: { base, copyFiles, ...(await proposeCommands(path, files)) },
    hasOwnLoop: (await namesIn(join(path, '.ralph'))).includes('loop.sh'),
  };
}
