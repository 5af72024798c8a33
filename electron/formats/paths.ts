// Paths as git writes them: from the top of the repository, with slashes.

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** A path as a person or a command gives it, without `./` before it and `/` after it. */
export const tidyPath = (path: string): string => path.replace(/^(?:\.?\/)+|\/+$/g, '');
