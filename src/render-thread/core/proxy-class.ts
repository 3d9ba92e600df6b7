import type { ProxyContext, ProxyFactory, RenderProxy } from './proxy.js';

type ProxyClass = new (context: ProxyContext, description: never) => RenderProxy;

export function factoryOf(Type: ProxyClass): ProxyFactory {
  return (context, description) => new Type(context, description);
}

/** A registry's entry for a class that is downloaded when its first component appears. */
export function lazily(load: () => Promise<ProxyClass>): { load(): Promise<ProxyFactory> } {
  return { load: async () => factoryOf(await load()) };
}
