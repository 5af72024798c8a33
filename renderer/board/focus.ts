export const focusCard = (id: string): void =>
  document.querySelector<HTMLElement>(`[data-card="${id}"] [data-handle]`)?.focus();
