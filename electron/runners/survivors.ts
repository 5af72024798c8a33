import { tryToEndTree, type Tree } from './tree';

/** Keeps trying to end process trees that did not die, and says which tasks have to wait for them. */
export class SurvivorList {
  private readonly trees = new Set<Tree>();
  private isClosed = false;

  constructor(private readonly onGone: () => void) {}

  has(taskId: string): boolean {
    return [...this.trees].some((tree) => tree.taskId === taskId);
  }

  /** Resolves once the tree has gone, or the list is closed. */
  async add(tree: Tree): Promise<void> {
    this.trees.add(tree);
    while (!this.isClosed && !(await tryToEndTree(tree)));
    this.trees.delete(tree);
    this.onGone();
  }

  close(): void {
    this.isClosed = true;
  }
}
