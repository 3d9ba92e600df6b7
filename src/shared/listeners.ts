import { checkFunction } from './check.js';

type Listener = (payload: never) => void;

/** Listeners by event name. */
export class Listeners {
  // Replaced, not changed, so that a listener may add or remove others.
  private readonly byName = new Map<string, readonly { listener: Listener }[]>();

  /** Returns a function that removes the listener. */
  add(name: string, listener: Listener): () => void {
    const entry = { listener: checkFunction('listener', listener) };
    this.byName.set(name, [...this.of(name), entry]);
    return () => {
      const rest = this.of(name).filter((other) => other !== entry);
      this.byName.set(name, rest);
    };
  }

  has(name: string): boolean {
    return this.of(name).length > 0;
  }

  /** Calls every listener, whatever the others throw. */
  call(name: string, payload: unknown, onError: (thrown: unknown) => void): void {
    for (const { listener } of this.of(name)) {
      try {
        listener(payload as never);
      } catch (thrown) {
        onError(thrown);
      }
    }
  }

  private of(name: string): readonly { listener: Listener }[] {
    return this.byName.get(name) ?? [];
  }
}
