import { checkFunction } from './check.js';

type Listener = (payload: never) => void;

interface Group {
  entries: Set<{ listener: Listener }>;
  /** A copy that is made again after a change, so that a listener may add or remove others. */
  list?: { listener: Listener }[];
}

/** Listeners by event name. */
export class Listeners {
  private readonly byName = new Map<string, Group>();

  /** Returns a function that removes the listener. */
  add(name: string, listener: Listener): () => void {
    const entry = { listener: checkFunction('listener', listener) };
    const group: Group = this.byName.get(name) ?? { entries: new Set() };
    this.byName.set(name, group);
    group.entries.add(entry);
    group.list = undefined;
    return () => {
      group.list = undefined;
      if (group.entries.delete(entry) && group.entries.size === 0) this.byName.delete(name);
    };
  }

  has(name: string): boolean {
    return this.byName.has(name);
  }

  /** Calls every listener, whatever the others throw. */
  call(name: string, payload: unknown, onError: (thrown: unknown) => void): void {
    const group = this.byName.get(name);
    if (!group) return;
    group.list ??= [...group.entries];
    for (const { listener } of group.list) {
      try {
        listener(payload as never);
      } catch (thrown) {
        onError(thrown);
      }
    }
  }
}
