// The hosts that a tool's settings name. Each tool has a format of its own, but all put an address beside a telling word.
import { formatHost, parseHost } from '@shared/hosts';

const MAX_LINE = 20_000;
const COMMENT = /^\s*(?:#|;|\/\/\s|<!--)/;

export const hostsIn = (text: string): string[] =>
  (text.match(/https?:\/\/[^\s"'<>,|\\)}]+/g) ?? []).map(parseHost).flatMap((host) => (host ? formatHost(host) : []));

const linesOf = (text: string): string[] =>
  text
    .split(/[\r\n]+/)
    .filter((line) => !COMMENT.test(line))
    .map((line) => line.slice(0, MAX_LINE));

/** Those of a model's API. */
export const providersIn = (text: string): string[] =>
  linesOf(text).flatMap((line) => hostsIn((line.match(/base_?url\W{1,6}https?:[^\s"']+/gi) ?? []).join(' ')));

/** A login that such settings take from a variable of another name than the usual. */
export const variablesIn = (text: string): string[] =>
  linesOf(text).flatMap((line) => line.match(/(?<=env_key\W{1,6}|\{env:)[A-Z_][A-Z\d_]*/g) ?? []);

const NAMES_REGISTRY = /^(?:(?!https?:).)*(?:registry|index|find-links|goproxy|mirror|source|maven|<add key)/i;
const OPENS_LIST =
  /^\s*(?:\[.*(?:source|index|scopes|install).*\]|<(?:mirror|repository|pluginRepository)>|maven\s*\{|registries:)/i;
const CLOSES_LIST = /^\s*(?:\[|<\/(?:mirror|repository|pluginRepository)>|\})/;
/** Where a project says where its own code is. */
const OWN_PAGES = /^\s*\[.*urls\]/i;

/** Those of package registries. */
export function registriesIn(text: string): string[] {
  let section: 'registries' | 'pages' | null = null;
  return linesOf(text).flatMap((line) => {
    if (OWN_PAGES.test(line)) section = 'pages';
    else if (OPENS_LIST.test(line)) section = 'registries';
    else if (CLOSES_LIST.test(line)) section = null;
    const isRegistry = section === 'registries' || (section === null && NAMES_REGISTRY.test(line));
    const hosts = isRegistry && !/git_source/.test(line) ? hostsIn(line) : [];
    if (line.includes('}')) section = null;
    return hosts;
  });
}
