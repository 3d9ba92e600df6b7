import type { ProxyContext, ProxyServices, ProxyUses } from './proxy.js';

type Create = (context: never, key: never) => { dispose(): void };

/** How long a proxy or a shared value lives: until its last user lets go. It then lets go of all that it uses. */
export class Lifetime {
  /** With how many times each is used. */
  readonly used = new Map<Lifetime, number>();
  private users = 0;
  private ended = false;

  constructor(private readonly onEnd: () => void = () => {}) {}

  use(other: Lifetime | undefined): void {
    // Work that outlasts its proxy keeps nothing.
    if (!other || this.ended) return;
    const count = this.used.get(other) ?? 0;
    if (count === 0) other.users++;
    this.used.set(other, count + 1);
  }

  release(other: Lifetime | undefined): void {
    const count = other && this.used.get(other);
    if (!count) return;
    if (count > 1) this.used.set(other, count - 1);
    else this.drop(other);
  }

  end(): void {
    if (this.ended) return;
    this.ended = true;
    this.onEnd();
    for (const other of [...this.used.keys()].reverse()) this.drop(other);
  }

  private drop(other: Lifetime): void {
    if (this.used.delete(other) && --other.users === 0) other.end();
  }
}

/** The lifetimes of one renderer's proxies and shared values. Each has its own context, which notes what it uses. */
export class Lifetimes<Host> {
  readonly byValue = new WeakMap<object, Lifetime>();
  /** Lasts as long as the renderer. */
  readonly root = new Lifetime();
  readonly rootContext: ProxyContext<Host>;
  private readonly sharedValues = new Map<Create, Map<unknown, object>>();

  constructor(private readonly common: ProxyServices & Host) {
    this.rootContext = this.contextOf(this.root);
  }

  contextOf(user: Lifetime): ProxyContext<Host> {
    const uses: ProxyUses = {
      use: (target) => {
        const proxy = typeof target === 'number' ? this.common.find(target) : target;
        user.use(proxy && this.byValue.get(proxy));
        return proxy as never;
      },
      release: (value) => user.release(value && this.byValue.get(value)),
      shared: (create: Create, key?: unknown) => this.share(user, create, key) as never,
      service: (create) => this.share(this.root, create, undefined) as never,
    };
    return Object.assign(Object.create(this.common), uses);
  }

  dispose(): void {
    this.root.end();
    for (const values of this.sharedValues.values()) {
      for (const value of values.values()) this.byValue.get(value)?.end();
    }
  }

  private share(user: Lifetime, create: Create, key: unknown): object {
    const value = this.sharedValues.get(create)?.get(key) ?? this.createShared(create, key);
    const lifetime = this.byValue.get(value) as Lifetime;
    if (!user.used.has(lifetime)) user.use(lifetime);
    return value;
  }

  private createShared(create: Create, key: unknown): object {
    const values = this.sharedValues.get(create) ?? new Map<unknown, object>();
    this.sharedValues.set(create, values);
    let value: { dispose(): void } | undefined;
    const lifetime = new Lifetime(() => {
      values.delete(key);
      if (values.size === 0) this.sharedValues.delete(create);
      value?.dispose();
    });
    try {
      value = create(this.contextOf(lifetime) as never, key as never);
    } catch (thrown) {
      lifetime.end();
      throw thrown;
    }
    values.set(key, value);
    this.byValue.set(value, lifetime);
    return value;
  }
}
