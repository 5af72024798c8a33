import { Option, type Command } from 'commander';
import type { Params } from '@shared/contract';
import type { Preferences } from '@shared/model/settings';
import { aboutFolder, aboutMissingProgram, aboutUnmatched } from '@shared/reports';
import { fieldOf, formatField, PREFERENCE_FIELDS, SETTING_FIELDS } from '@shared/setting-fields';
import { aboutIgnored, SHARED_FILE, SHARED_KEYS } from '@shared/sharing';
import { shellQuoted } from '@shared/text';
import { describeProject, describeShared, table } from '../describe';
import { advised, rememberMachine } from '../invocation';
import { perform, readFields, usageError, withFields } from '../options';
import { tell, type Cli } from '../session';

export type SettingsPatch = Params<'project.set'>['settings'];

const TRUST =
  "trust the repository's own commands as they now stand: loop.sh, Verify lines, shared settings and detected checks";

async function tellUnmatched(cli: Cli, project: string): Promise<void> {
  const unmatched = await cli.call('project.unmatched', { project });
  if (unmatched.length > 0) tell(aboutUnmatched(unmatched));
}

/** Proposes the sandbox for a new project, or says that the one which was asked for does not work. */
async function tellOfSandbox(cli: Cli, { permissions }: SettingsPatch, isNew: boolean): Promise<void> {
  const mayPropose = isNew && !permissions && !cli.options.json;
  if (!mayPropose && permissions !== 'sandbox') return;
  const problem = await cli.call('app.sandboxProblem', {});
  if (mayPropose && !problem)
    tell(`To let agents run any command, in a sandbox: ${advised('project set --permissions sandbox')}`);
  if (!mayPropose && problem) tell(`Tasks will stop until the sandbox works. ${problem}`);
}

async function tellOfShared(cli: Cli, project: string): Promise<void> {
  const { problem, ignored, untrusted } = await cli.call('project.shared', { project });
  if (problem) tell(problem);
  if (ignored.length > 0) tell(aboutIgnored(ignored));
  if (untrusted.length > 0)
    tell(
      `${untrusted.map(describeShared).join('\n')}\nThese apply only once you trust them: ${advised('project set --trust')}`,
    );
}

/** A script may name a program before it installs it, so this only warns. */
async function tellOfProgram(cli: Cli, command: string | undefined): Promise<void> {
  if (command && !(await cli.call('app.findProgram', { command }))) tell(aboutMissingProgram(command));
}

export function addProjectCommands(program: Command): void {
  const project = program.command('project').description('add, change and list projects');

  const add = project.command('add [path]').description('add a git repository').option('--trust', TRUST);
  perform<{ trust?: boolean }>(withFields(add, SETTING_FIELDS), async (cli, [folder], options) => {
    const { machine, project: named } = cli.options;
    if (machine && !(folder ?? named)) throw usageError(`Give the path of a repository on ${machine}.`);
    const path = folder ? cli.path(folder) : cli.project;
    if (machine) rememberMachine(machine, path);
    const settings = readFields<SettingsPatch>(options, SETTING_FIELDS);
    const added = await cli.call('project.add', { path, settings, trust: options.trust });
    if (!options.trust && !settings.checks && !cli.options.json) {
      const { proposed, shared } = await cli.call('project.detect', { path });
      const { checks, setup, run } = proposed;
      const flags = [
        ...(setup && !settings.setup ? [`--setup ${shellQuoted(setup)}`] : []),
        ...checks.map((check) => `--check ${shellQuoted(check)}`),
        ...(run && !settings.run ? [`--run ${shellQuoted(run)}`] : []),
      ];
      if ((checks.length > 0 || run) && !shared.values)
        tell(`To use the commands found in this repository: ${advised(`project set ${flags.join(' ')}`)}`);
    }
    await tellOfSandbox(cli, settings, true);
    await tellOfShared(cli, added.id);
    await tellOfProgram(cli, settings.agentPath);
    if (added.settings.folder && !settings.folder) tell(aboutFolder(added.path, added.settings.folder));
    if (settings.copyFiles) await tellUnmatched(cli, added.id);
    cli.print(added, describeProject);
  });

  const set = project
    .command('set')
    .description("change a project's settings")
    .option('--trust', TRUST)
    .option('--path <path>', 'where the repository has moved to')
    .addOption(
      new Option('--unset <flags...>', `follow ${SHARED_FILE} again in these settings`).choices(
        SHARED_KEYS.map((key) => fieldOf(key)?.flag ?? key),
      ),
    );
  perform<{ trust?: boolean; path?: string; unset?: string[] }>(
    withFields(set, SETTING_FIELDS),
    async (cli, _, options) => {
      const settings = readFields<SettingsPatch>(options, SETTING_FIELDS);
      const path = options.path && cli.path(options.path);
      const unset = SHARED_KEYS.filter((key) => options.unset?.includes(fieldOf(key)?.flag ?? key));
      const changed = await cli.call('project.set', {
        project: cli.project,
        settings,
        trust: options.trust,
        path,
        unset,
      });
      if (settings.copyFiles) await tellUnmatched(cli, changed.id);
      if (settings.runUntil && settings.runUntil !== 'plan')
        tell('Cards that wait at their plan or in Review now go that far too.');
      await tellOfSandbox(cli, settings, false);
      await tellOfShared(cli, changed.id);
      await tellOfProgram(cli, settings.agentPath);
      cli.print(changed, describeProject);
    },
  );

  perform(
    project
      .command('share')
      .description(`write the commands, copied files and limits to ${SHARED_FILE}, for clones to take up`),
    async (cli) => {
      cli.print(
        await cli.call('project.share', { project: cli.project }),
        ({ path, schema }) => `Wrote ${path} and ${schema}. Commit them to share them.`,
      );
    },
  );

  perform(project.command('list').description('list the projects'), async (cli) => {
    if (!cli.runToken) await cli.call('app.takeUpShared', {});
    const { projects } = await cli.call('app.overview', {});
    cli.print(projects, (all) => all.map(describeProject).join('\n\n') || 'No projects.');
  });

  const remove = project
    .command('remove')
    .description('take a project and its cards off the board')
    .option('--yes', 'do not ask');
  perform(remove, async (cli) => {
    await cli.confirm(
      "The project's cards and logs will be deleted. Its repository and branches stay, and so does saved work unless you free it first.",
    );
    cli.print(await cli.call('project.remove', { project: cli.project }), () => 'Removed.');
  });

  const settings = program
    .command('settings')
    .description('show or change the settings of the app as a whole')
    .option('--notify-test', 'post a test to the notification URL');
  perform<{ notifyTest?: boolean }>(withFields(settings, PREFERENCE_FIELDS), async (cli, _, options) => {
    const preferences = await cli.call('app.setPreferences', readFields<Preferences>(options, PREFERENCE_FIELDS));
    if ('editor' in options) await tellOfProgram(cli, preferences.editor);
    if (options.notifyTest) await cli.call('app.testNotification', {}).then(() => tell('The test was accepted.'));
    cli.print(preferences, () =>
      table(PREFERENCE_FIELDS.map((field) => [field.flag, formatField(field, preferences[field.key])])),
    );
  });
}
