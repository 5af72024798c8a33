import type { Finding } from '@shared/model/proof';

const BULLET = /^(?:[-*+]|\d+[.)])\s+/;
const PLACE =
  /^[*_`[]{0,4}(?:\.\/)?([^\s:*`]{1,500}|[^:*`\n]{1,500}(?=:\d+`)):(\d+)(?:[-–:]\d+)?[*_`\]]*\s*[:,—–-]?[*_]*\s*/;

/** The entries of a reviewer's list. One that begins with `FILE:LINE` is about that line. */
export function findingsIn(review: string): Finding[] {
  return review
    .replaceAll('\r', '')
    .split(/\n(?=\S)/)
    .filter((block) => BULLET.test(block) || PLACE.test(block))
    .map((block) => {
      const entry = block.replace(BULLET, '').replace(/\n {1,3}/g, '\n');
      const [place = '', path = null, line] = PLACE.exec(entry) ?? [];
      return { path, line: line ? Number(line) : null, text: entry.slice(place.length).trim() };
    });
}
