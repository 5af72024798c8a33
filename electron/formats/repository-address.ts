export interface RepositoryAddress {
  host: string;
  owner: string;
  name: string;
}

/** Reads the URL of a remote, in any of git's forms, or of a page of the repository. Null for a local path. */
export function repositoryAt(url: string): RepositoryAddress | null {
  const [, host, owner, name] =
    /^(?:(?:https?|ssh|git):\/\/)?(?:[^@/]+@)?(\w[\w.-]+)(?::\d+\/|[:/]\/?)([\w.-]+)\/([\w.-]+?)(?:\.git)?(?:\/|$)/.exec(
      url,
    ) ?? [];
  const isRemote = /^[^/]+:/.test(url);
  return host && owner && name && isRemote ? { host, owner, name } : null;
}

/** The host is left out, since ssh lets a user give it another name. */
export const isSameRepository = (a: RepositoryAddress, b: RepositoryAddress): boolean =>
  `${a.owner}/${a.name}`.toLowerCase() === `${b.owner}/${b.name}`.toLowerCase();
