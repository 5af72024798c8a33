import type { Denial } from '@shared/model/phase';
import type { Settings } from '@shared/model/settings';

const words = (list: string): string[] => list.split(' ');

const EVERYDAY = words(
  'ls cat head tail wc grep rg find sort uniq cut tr sed awk diff cmp echo printf pwd cd which test true false date ' +
    'mkdir rmdir touch cp mv rm ln chmod tee stat file tree du basename dirname realpath jq tar sleep ralphboard',
);

/** Git commands that act only locally. `stash` is left out because the user's checkout shares it. */
const LOCAL_GIT = words(
  'status diff log show blame grep add commit mv rm restore checkout switch reset revert cherry-pick merge apply ' +
    'branch ls-files ls-tree rev-parse rev-list merge-base cat-file describe shortlog check-ignore',
).map((command) => `git ${command}`);

const TOOLCHAINS: [marker: RegExp, commands: string][] = [
  [/^package\.json$/, 'npm npx node pnpm yarn bun bunx corepack tsc'],
  [/^deno\.jsonc?$/, 'deno'],
  [
    /^(?:pyproject\.toml|setup\.py|requirements.*\.txt|Pipfile|.*\.py)$/,
    'python python3 pip pip3 pytest uv poetry ruff mypy tox',
  ],
  [/^Cargo\.toml$/, 'cargo rustc rustfmt'],
  [/^go\.mod$/, 'go gofmt'],
  [/^Gemfile$/, 'ruby bundle rake rspec'],
  [/^(?:pom\.xml|build\.gradle.*)$/, 'java mvn gradle ./mvnw ./gradlew'],
  [/\.(?:sln|csproj|fsproj)$/, 'dotnet'],
  [/^composer\.json$/, 'php composer'],
  [/^mix\.exs$/, 'mix elixir'],
  [/^Package\.swift$/, 'swift'],
  [/^(?:Makefile|CMakeLists\.txt)$/, 'make cmake ctest'],
  [/^[Jj]ustfile$/, 'just'],
];

const ruleFor = (prefix: string): string => `Bash(${prefix} *)`;

/** The command prefixes that guarded mode allows in a repository with these files at its top. */
export function guardedCommands(files: string[], settings: Settings): string[] {
  const detected = TOOLCHAINS.filter(([marker]) => files.some((file) => marker.test(file)));
  const toolchain = detected.flatMap(([, list]) => words(list));
  // A command with shell syntax in it cannot serve as a prefix.
  const own = [...settings.checks, settings.setup].filter((command) => /^[\w ./:=@-]+$/.test(command));
  const allowed = settings.allowedTools.flatMap((rule) => /^Bash\((.+?)(?: \*|:\*)?\)$/.exec(rule)?.[1] ?? []);
  return [...new Set([...EVERYDAY, ...LOCAL_GIT, ...toolchain, ...own, ...allowed])];
}

export const commandRules = (commands: string[]): string[] => commands.map(ruleFor);

/** What a rule would have to name to allow one command: its program, and for git the subcommand too. */
function prefixOf(command: string): string {
  const commandWords = command.trim().split(/\s+/);
  const [program = '', verb = ''] = commandWords.filter((word) => !/^\w+=/.test(word));
  return program === 'git' ? `git ${verb}` : program;
}

const isUsuallyAllowed = (prefix: string): boolean =>
  EVERYDAY.includes(prefix) ||
  LOCAL_GIT.includes(prefix) ||
  TOOLCHAINS.some(([, list]) => words(list).includes(prefix));

/** For a denied command line, the rule that would allow the first part of it that is not allowed yet. */
export function commandDenial(command: string): Denial {
  const parts = command.split(/&&|\|\||[;|\n]/);
  const prefixes = parts.map(prefixOf).filter((prefix) => prefix !== '');
  const unusual = prefixes.find((prefix) => !isUsuallyAllowed(prefix));
  // A toolchain is allowed only in a repository that has its files, so it is the next most likely cause.
  const conditional = prefixes.findLast((prefix) => !EVERYDAY.includes(prefix));
  return { action: command, rule: ruleFor(unusual ?? conditional ?? prefixes[0] ?? command) };
}
