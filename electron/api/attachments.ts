import { refuse } from '../core/task';
import { storedPath, storeFile } from '../state/stored-files';
import { readBytes } from '../support/files';
import type { Handlers } from './types';

export const attachmentHandlers: Handlers<'attachment'> = {
  'attachment.add': ({ name, base64 }, { home }) => storeFile(home, name, Buffer.from(base64, 'base64')),

  async 'attachment.read'({ id }, { home }) {
    const content = (await readBytes(storedPath(home, id))) ?? refuse('The file is no longer in the data folder.');
    return content.toString('base64');
  },
};
