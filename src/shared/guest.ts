import type { Viewport } from './input.js';
import type { Notice } from './protocol.js';
import type { Tracer } from './trace.js';
import type { Vitals } from './vitals.js';

/** What a renderer in the supervisor's own thread is handed, where a worker would be sent it. */
export interface GuestStart {
  port: MessagePort;
  vitals: Vitals;
  tracer: Tracer;
  notify(notice: Notice): void;
  /** Ends this renderer. */
  signal: AbortSignal;
}

/** What a guest asks of the supervisor's side. */
export interface GuestEvents {
  resized(): void;
  /** The host's context is back, and holds nothing. */
  restored(): void;
}

/** A part of a canvas, in shares of its width and height from its top left corner. */
export interface Region {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** The render side of an attached app, as its supervisor sees it. */
export interface Guest {
  /** What the host last gave to `setSize` and `setPixelRatio`. */
  readonly size: Viewport;
  /** Where the host's viewport was when it last drew with the app's camera. */
  readonly region: Region;
  /** The `HOST_VIEW` of the last frame. */
  readonly view: Float64Array;
  /** Enters the host's scene until `signal` aborts. */
  enter(events: GuestEvents, signal: AbortSignal): void;
  /** Joins a new handoff, and makes every proxy anew. */
  join(start: GuestStart): Promise<void>;
  /** Whether the world would take a pointer there. `u` and `v` are shares of the whole canvas. */
  takesPointer(u: number, v: number): boolean;
}
