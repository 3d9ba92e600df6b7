import type { ProxyContext, ProxyRegistry } from './proxy.js';

/** A feature's part of a stage. It lasts as long as the stage, while handoffs and their proxies come and go. */
export interface Feature {
  readonly proxies?: ProxyRegistry;
  /** Called for each handoff, before its first proxy is made. */
  start?(context: ProxyContext): void;
  /** Called on a canvas of our own, once the set-up has been drawn. `mount` waits for it. */
  finishLoading?(context: ProxyContext): Promise<void> | undefined;
  dispose?(): void;
}

/** A feature in a host's thread, where the game and the page can also ask it things. */
export interface GuestFeature extends Feature {
  /** How many doubles `writeFeedback` adds to the record that the game gets each frame. */
  readonly feedbackLength?: number;
  writeFeedback?(values: Float64Array, offset: number): void;
  /** Whether something that it draws would take a pointer. `u` goes across the viewport and `v` down it. */
  takesPointer?(context: ProxyContext, u: number, v: number): boolean;
}
