import { clipboard, dialog, session, shell, type OpenDialogOptions } from 'electron';
import { z } from 'zod';
import type { DesktopRequest } from '@shared/bridge';
import type { Call } from '@shared/contract';
import { LIMITS } from '@shared/limits';
import { Refusal } from '@shared/refusal';
import { startDetached } from '../runners/detached';
import { userEnvironment } from '../runners/environment';
import { programOf } from '../runners/executable';
import { platform } from '../runners/platforms/current';
import type { MainWindow } from './window';

const EDITORS = ['code', 'cursor', 'zed', 'subl', 'idea'];

const desktopRequest: z.ZodType<DesktopRequest> = z.union([
  z.strictObject({ action: z.literal('pickFolder') }),
  z.strictObject({ action: z.literal('pickDestination') }),
  z.strictObject({ action: z.literal('pickFile') }),
  z.strictObject({ action: z.literal('ready') }),
  z.strictObject({ action: z.literal('flush') }),
  z.strictObject({ action: z.literal('openLink'), url: z.url({ protocol: /^https?$/ }) }),
  z.strictObject({ action: z.literal('openWorktree'), id: z.string(), in: z.enum(['editor', 'files']) }),
  z.strictObject({ action: z.literal('copy'), text: z.string().max(LIMITS.requestBytes) }),
]);

async function openInEditor(folder: string, command: string): Promise<void> {
  const env = await userEnvironment();
  const editor = (command ? [command] : EDITORS).map((each) => programOf(each, env)).find(Boolean);
  if (!editor)
    throw new Refusal(
      command ? `The editor "${command}" was not found.` : 'No editor was found. Name one in the settings.',
    );
  await startDetached(platform.direct({ ...editor, args: [...editor.args, folder] }), { env });
}

/** Does what the page asks of the desktop. It can name a task, but never a path or a program to open. */
export async function performAction(
  raw: unknown,
  { window, call, editor }: { window: MainWindow; call: Call; editor: string },
): Promise<string | null> {
  const { data: request } = desktopRequest.safeParse(raw);
  if (!request) throw new Refusal('That cannot be done. Only http and https links are opened.', { invalid: true });
  const pick = async (options: OpenDialogOptions): Promise<string | null> =>
    (await (window.native ? dialog.showOpenDialog(window.native, options) : dialog.showOpenDialog(options)))
      .filePaths[0] ?? null;

  switch (request.action) {
    case 'pickFolder':
      return pick({ title: 'Choose a git repository', properties: ['openDirectory'] });
    case 'pickDestination':
      return pick({ title: 'Choose where to put the files', properties: ['openDirectory', 'createDirectory'] });
    case 'pickFile':
      return pick({
        title: 'Choose a PRD or task list',
        properties: ['openFile'],
        filters: [{ name: 'PRD or task list', extensions: ['json', 'jsonc', 'md'] }],
      });
    case 'ready':
      window.pageReady();
      return null;
    case 'flush':
      session.defaultSession.flushStorageData();
      return null;
    case 'copy':
      await clipboard.writeText(request.text);
      return null;
    case 'openLink':
      await shell.openExternal(request.url);
      return null;
    case 'openWorktree': {
      const { worktree } = await call('task.show', { id: request.id });
      if (!worktree) throw new Refusal('The task has no worktree.');
      const problem = request.in === 'editor' ? await openInEditor(worktree, editor) : await shell.openPath(worktree);
      if (problem) throw new Refusal(problem);
      return null;
    }
  }
}
