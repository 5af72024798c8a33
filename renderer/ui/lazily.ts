import { createElement, lazy, type ComponentType, type ReactNode } from 'react';

/** A component whose code is loaded on first use. Once `preload` has run, it draws without suspending. */
export function lazily<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props> & { preload(): Promise<unknown> } {
  let loaded: ComponentType<Props> | undefined;
  async function preload(): Promise<{ default: ComponentType<Props> }> {
    loaded = await load();
    return { default: loaded };
  }
  const suspending = lazy(preload);

  // Suspending costs 300 ms, for which React keeps a fallback on screen, so the loaded component is preferred.
  // The first choice is kept, because a change of component would lose its state.
  let chosen: ComponentType<Props> | undefined;
  function Lazy(props: Props): ReactNode {
    chosen ??= loaded ?? suspending;
    return createElement(chosen, props);
  }
  return Object.assign(Lazy, { preload });
}
