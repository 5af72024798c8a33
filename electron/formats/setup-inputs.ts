import { simpleCommands } from './commands';
import { isDocumentFile, isInstallInput } from './file-roles';
import { tidyPath } from './paths';

const ONLY_FILES = /^(?:mkdir|touch|rm|echo|printf|cd|test|\[)$/;
const COPIES = /^(?:cp|rsync)$/;
const BUILDS = /^(?:(?:pre|post)?(?:build|compile|generate|codegen|migrate)(?::.*)?|tsc|cmake|protoc|g?cc|javac)$/;

/** Without `-e`, pip installs a copy of the code. */
const installsCopy = (words: string[]): boolean =>
  words.some((word) => /(?:^|\/)pip3?$/.test(word)) &&
  words.some((word, index) => /^\.(?:$|\[)/.test(word) && !/^(?:-e|--editable)$/.test(words[index - 1] ?? ''));

/** Tells the files that these commands depend on: manifests, those that they name, and all code if they build it. */
export function inputsOfSetup(commands: string[]): (path: string) => boolean {
  const all = commands.flatMap(simpleCommands);
  const working = all.filter(([program = '']) => !ONLY_FILES.test(program));
  if (working.some((words) => words.some((word) => BUILDS.test(word)) || installsCopy(words)))
    return (path) => !isDocumentFile(path);
  const pathsIn = (some: string[][]): string[] => some.flat().map((word) => tidyPath(word.replace(/^</, '')));
  const files = new Set(pathsIn(all));
  const folders = pathsIn(all.filter(([program = '']) => COPIES.test(program))).map((path) =>
    path.replace(/\/?\*.*/, ''),
  );
  return (path) => isInstallInput(path) || files.has(path) || folders.some((folder) => path.startsWith(`${folder}/`));
}
