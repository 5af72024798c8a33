// A Verify command often begins with `cd` to the folder in which it was written. There it would judge other files.
import { shellQuoted } from '@shared/text';
import { workingFolders } from './shell';

export interface Places {
  /** The folders that stand for the top of the repository. */
  checkouts: string[];
  home: string;
}

const expanded = (path: string, home: string): string => path.replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/|$)/, () => home);

/** The command with each folder of a checkout that it goes to replaced by the same one under `top`. */
export function movedTo(top: string, command: string, { checkouts, home }: Places): string {
  if (!command.includes('/')) return command;
  return workingFolders(command).reduceRight((line, { path, from, to }) => {
    const whole = expanded(path, home);
    const checkout = checkouts.find((each) => `${whole}/`.startsWith(`${each}/`));
    return checkout ? line.slice(0, from) + shellQuoted(top + whole.slice(checkout.length)) + line.slice(to) : line;
  }, command);
}

/** Whether the command, even once it has been moved, looks at a checkout or works in some other fixed folder. */
export function looksElsewhere(command: string, places: Places): boolean {
  const moved = movedTo('.', command, places);
  const isFixed = ({ path }: { path: string }): boolean => /^\/(?!tmp(?:\/|$))/.test(expanded(path, places.home));
  const plain = moved.replaceAll('\\ ', ' ');
  return (
    places.checkouts.some((each) => plain.includes(each)) ||
    (moved.includes('/') && workingFolders(moved).some(isFixed))
  );
}
