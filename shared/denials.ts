import type { Denial } from './model/phase';

/** A denial that an earlier release stored has one rule, which was guessed from its words and may be anything. */
export const rulesOf = ({ rules, rule, action }: Denial): string[] =>
  rules ?? (/^Bash\(git -/.test(rule) || action.includes('\n') ? [] : [rule]);

/** The rules that would let these through. */
export const openRules = (denials: Denial[]): string[] => [...new Set(denials.flatMap(rulesOf))];

/** Such a rule is given only when it is asked for by name. */
export const allowsPush = (rule: string): boolean =>
  /\b(?:push|pushurl|send-pack|set-url|foreach|publish|pr (?:create|merge))\b/.test(rule);
