import { Listeners } from '../../../shared/listeners.js';

/** Calls to game code, kept until the work that causes them is done, so that a callback sees a finished state. */
export class Callbacks<Payloads extends Record<string, unknown>> {
  private readonly listeners = new Listeners();
  private due: [name: string, payload: unknown][] = [];

  add<Name extends keyof Payloads & string>(name: Name, callback: (payload: Payloads[Name]) => void): () => void {
    return this.listeners.add(name, callback);
  }

  wants(name: keyof Payloads & string): boolean {
    return this.listeners.has(name);
  }

  queue<Name extends keyof Payloads & string>(name: Name, payload: Payloads[Name]): void {
    this.due.push([name, payload]);
  }

  /** Makes the calls, name by name in the order given. All are made even if one throws. */
  flush(names: readonly (keyof Payloads & string)[]): void {
    const { due } = this;
    if (due.length === 0) return;
    this.due = [];
    const thrown: unknown[] = [];
    for (const wanted of names) {
      for (const [name, payload] of due) {
        if (name === wanted) this.listeners.call(name, payload, (error) => thrown.push(error));
      }
    }
    if (thrown.length > 0) throw thrown[0];
  }
}
