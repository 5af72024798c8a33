import { createElement, lazy, type ComponentType } from 'react';

/** A component whose code is loaded on first use. Once `preload` has run, it draws without suspending. */
export function lazily<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
): ComponentType<Props> & { preload(): Promise<unknown> } {
  let loaded: ComponentType<Props> | undefined;
  const preload = async (): Promise<{ default: ComponentType<Props> }> => ({ default: (loaded = await load()) });
  const suspending = lazy(preload);
  // React holds a fallback on screen for 300 ms, and switching from one type to the other would remount.
  let chosen: ComponentType<Props> | undefined;
  return Object.assign((props: Props) => createElement((chosen ??= loaded ?? suspending), props), { preload });
}
