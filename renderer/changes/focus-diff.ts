/** Leaves a text box for the diff, where the keys of a review work. */
export const focusDiff = (): void => document.querySelector<HTMLElement>('[data-diff]')?.focus();
