import { useEffect, useState } from 'react';
import { call } from '../state/api';
import { attempt } from '../state/attempt';

/**
 * The ids of the tasks whose specs match the text, once the main process has found them.
 * It does without `useRequest`, because the board is drawn at launch and the query library is loaded later.
 */
export function useSpecMatches(project: string, text: string): string[] | undefined {
  const [found, setFound] = useState<string[]>();
  useEffect(() => {
    if (text === '') return;
    let isWanted = true;
    void attempt(async () => {
      const ids = await call('project.search', { project, text });
      if (isWanted) setFound(ids);
    });
    return () => {
      isWanted = false;
      setFound(undefined);
    };
  }, [project, text]);
  return found;
}
