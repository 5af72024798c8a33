import { z } from 'zod';
import { Refusal } from './refusal';
import { fieldOf } from './setting-fields';
import { count } from './text';

const NOUNS: Record<string, string> = { string: 'character', array: 'value' };

/** The rest of a sentence that begins with the value's name. */
export function complaintOf(issue: z.core.$ZodIssue): string {
  const amount = (limit: number | bigint, origin: string): string => {
    const noun = NOUNS[origin];
    return noun ? count(Number(limit), noun) : limit.toLocaleString('en');
  };
  switch (issue.code) {
    case 'too_big':
      return `can ${NOUNS[issue.origin] ? 'have' : 'be'} ${amount(issue.maximum, issue.origin)} at most`;
    case 'too_small':
      if (issue.origin === 'string') return 'must not be blank';
      return `must ${NOUNS[issue.origin] ? 'have' : 'be'} at least ${amount(issue.minimum, issue.origin)}`;
    case 'invalid_value':
      return `must be one of ${issue.values.join(', ')}`;
    case 'invalid_type':
      return `must be ${{ array: 'a list', int: 'a whole number', string: 'text', boolean: 'true or false', object: 'an object' }[issue.expected as string] ?? `a ${issue.expected}`}`;
    case 'unrecognized_keys':
      return `cannot have ${issue.keys.map((key) => `"${key}"`).join(', ')}`;
    case 'custom':
      return issue.message;
    default:
      return 'is not valid';
  }
}

const keyOf = ({ path }: z.core.$ZodIssue): string | undefined => path.findLast((part) => typeof part === 'string');

/** Says in a sentence for each what is wrong with a request. A setting goes by its label. */
export function refusalFor({ issues }: z.ZodError): Refusal {
  // Of several limits on one value, the last is the app's own.
  const latest = new Map(issues.map((issue) => [issue.path.join(), issue]));
  const sentences = [...latest.values()].map((issue) => {
    const key = keyOf(issue) ?? 'request';
    const complaint = complaintOf(issue);
    // A complaint about one entry of a list names that entry.
    return `${fieldOf(key)?.label ?? `The ${key}`}${complaint.startsWith('"') ? ':' : ''} ${complaint}.`;
  });
  const flag = issues.map((issue) => fieldOf(keyOf(issue) ?? '')?.flag).find(Boolean);
  return new Refusal([...new Set(sentences)].join(' '), { invalid: true, ...(flag && { flag }) });
}
