const CONVENTIONAL = /^[a-z]+(?:\([^)]*\))?!?: /;

/** The message as Conventional Commits would have it, which is the rule that hooks most often enforce. */
export function inConventionalStyle(message: string, type: 'feat' | 'chore'): string {
  if (CONVENTIONAL.test(message)) return message;
  // A word in capitals, such as API, stays as it is.
  return `${type}: ${message.replace(/^\p{Lu}(?!\p{Lu})/u, (letter) => letter.toLowerCase())}`;
}
