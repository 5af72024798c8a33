import { z } from 'zod';
import type { ReviewComment } from '@shared/model/following';
import { clip } from '@shared/text';
import { api, allPages, Withheld, type Forge } from './gh';

/** Of those who can write, and of everybody else, so that a flood from strangers hides no review. */
const MAX_COMMENTS = 200;
const COMMENT_CHARS = 4000;

const written = z.object({
  id: z.number(),
  body: z.string().nullish(),
  user: z.object({ login: z.string() }).nullable(),
  author_association: z.string().nullish(),
  created_at: z.string().nullish(),
  submitted_at: z.string().nullish(),
  /** A review has a state, and a comment on a line belongs to a review. */
  state: z.string().nullish(),
  pull_request_review_id: z.number().nullish(),
  path: z.string().nullish(),
  line: z.number().nullish(),
});
type Written = z.infer<typeof written>;

/** Being a member or a collaborator may mean reading only, so GitHub is asked. Where it will not say, the answer is no. */
async function canWrite(forge: Forge, { user, author_association: relation }: Written): Promise<boolean> {
  if (!user || relation === 'NONE') return false;
  if (relation === 'OWNER') return true;
  try {
    const level = await api(forge, `collaborators/${encodeURIComponent(user.login)}/permission`, '--jq=.permission');
    return ['admin', 'write'].includes(level.trim());
  } catch (error) {
    if (error instanceof Withheld) return false;
    throw error;
  }
}

/** The reviews of a pull request, its comments on lines, and its conversation, oldest first. */
export async function commentsOn(forge: Forge, number: string): Promise<Omit<ReviewComment, 'isSent'>[]> {
  const paths = {
    review: `pulls/${number}/reviews`,
    line: `pulls/${number}/comments`,
    talk: `issues/${number}/comments`,
  };
  const all: (Written & { kind: string })[] = [];
  for (const [kind, path] of Object.entries(paths))
    all.push(...(await allPages(forge, path, written)).map((each) => ({ ...each, kind })));
  const timeOf = (each: Written): string => each.created_at ?? each.submitted_at ?? '';
  const states = new Map(all.flatMap(({ id, state }) => (state ? [[id, state] as const] : [])));
  const said = all
    .map((each) => ({ ...each, state: each.state ?? states.get(each.pull_request_review_id ?? -1) }))
    .filter(({ body, state }) => body?.trim() && state !== 'PENDING' && state !== 'DISMISSED')
    .sort((a, b) => timeOf(a).localeCompare(timeOf(b)));

  const access = new Map<string, boolean>();
  const comments = [];
  for (const each of said) {
    const { kind, id, user, body, path, line, state } = each;
    const author = user?.login ?? 'A deleted account';
    const mayWrite = access.get(author) ?? (await canWrite(forge, each));
    access.set(author, mayWrite);
    const place = path ? [path, line].filter(Boolean).join(':') : null;
    const text = clip(body?.trim() ?? '', COMMENT_CHARS);
    comments.push({ id: `${kind}-${id}`, author, text, place, mayWrite, isApproval: state === 'APPROVED' });
  }
  const groups = Map.groupBy(comments, ({ mayWrite }) => mayWrite);
  const kept = new Set([...groups.values()].flatMap((group) => group.slice(-MAX_COMMENTS)));
  return comments.filter((comment) => kept.has(comment));
}
