/** Every kind of notice, and its tag on a card. One that comes with ordinary work has none. */
export const NOTICES = {
  'taken-back': { tag: null },
  'screenshots-dropped': { tag: null },
  'hooks-restored': { tag: null },
  saved: { tag: 'Files saved' },
  'too-large': { tag: 'Worktree kept' },
  'not-restored': { tag: 'Files not put back', isWorrying: true },
  'moved-aside': { tag: 'Files moved aside' },
  'left-out': { tag: 'Files left out' },
  'preview-wrote': { tag: 'Changed during preview', isWorrying: true },
  'not-copied': { tag: 'Not copied' },
  'followed-branch': { tag: 'Branch followed' },
  'merged-with-draft': { tag: 'Draft not merged' },
  'base-written': { tag: 'Wrote to the base', isWorrying: true },
  'commits-dropped': { tag: 'Commits set aside', isWorrying: true },
  'submodule-skipped': { tag: 'Submodule not fetched', isWorrying: true },
  'hidden-variables': { tag: 'Variable hidden' },
  'no-price': { tag: 'No price', isWorrying: true },
  'refused-hosts': { tag: 'Hosts refused' },
  'source-changed': { tag: 'File changed' },
  'source-unread': { tag: 'File not followed', isWorrying: true },
  'source-unwritten': { tag: 'File not marked', isWorrying: true },
  'base-behind': { tag: 'Base is behind' },
  'below-stopped': { tag: 'Card below stopped', isWorrying: true, isStanding: true },
  'below-at-work': { tag: 'Card below not ready', isStanding: true },
  'not-followed': { tag: 'GitHub not reached', isWorrying: true },
  'push-submodule': { tag: 'Push the submodule', isWorrying: true },
} as const;

export type NoticeKind = keyof typeof NOTICES;

export const NOTICE_KINDS = Object.keys(NOTICES) as NoticeKind[];

export const isWorrying = (kind: NoticeKind): boolean => 'isWorrying' in NOTICES[kind];

/** It goes when its cause does, and would be back at once if it were dismissed. */
export const isStanding = (kind: NoticeKind): boolean => 'isStanding' in NOTICES[kind];
