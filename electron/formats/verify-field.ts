// The `Verify:` field of a task list's item.

export const VERIFY_FIELD = /^\s*(?:[-*+]\s+)?[*_]{0,3}verify[*_]{0,3}\s?:[*_]{0,3}/i;
const BARE_COMMAND =
  /^(?:\.\/\S+|(?:npm|npx|pnpm|yarn|bun|node|python3?|pytest|uv|cargo|go|make(?! sure)|bash|sh|grep|ls|cat|git|curl|jq|test -\w)(?= |$)).*/;
const SAYS_NO_MORE = /^\s*(?:$|[.(#]|(?:should )?(?:pass|succeed|exits? (?:with )?(?:code )?0))/i;

/** The field that begins these lines is a command only if it is code from its start, or names a known tool. */
export function verifyCommand(lines: string[]): string | null {
  const [first = '', ...rest] = lines.join('\n').replace(VERIFY_FIELD, '').trim().split('\n');
  const fenceEnd = /^```\w*$/.test(first.trim()) ? rest.findIndex((line) => line.trim().startsWith('```')) : -1;
  if (fenceEnd >= 0) {
    const script = rest.slice(0, fenceEnd).map((line) => line.trimStart());
    return script.join('\n').trim() || null;
  }
  const span = /^(?:[-*+]\s+)?(`{1,4})(.+?)\1(?!`)(.*)/.exec(first);
  return (SAYS_NO_MORE.test(span?.[3] ?? '') && span?.[2]?.trim()) || (BARE_COMMAND.exec(first)?.[0].trim() ?? null);
}
