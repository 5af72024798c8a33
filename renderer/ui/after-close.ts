/**
 * Runs an action once the menu or dialog that is closing has given the focus back, so that a dialog which the action
 * opens knows where to return it. Radix gives it back in a timer of its own, which the inner timer here comes after.
 */
export function afterClose(action: () => unknown): void {
  setTimeout(() => setTimeout(action));
}
