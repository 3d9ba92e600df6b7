import type { DisplayRefresh } from './display.js';
import type { ErrorReport } from './errors.js';
import type { GameEvent } from './game-definition.js';
import type { GovernorSettings } from './governor.js';
import type { InputEvent, InputRequest, Viewport } from './input.js';
import type { RenderSettings } from './render-settings.js';
import type { WorldSettings } from './settings.js';
import type { Span } from './trace.js';
import type { Side } from './vitals.js';

/** What a worker posts to the page unasked. The `twinloop` key tells it from the user's messages. */
export type Notice =
  /** The worker is listening. It holds the Web Lock `lock` for as long as it lives, if the browser grants one. */
  | { twinloop: 'hello'; side: Side; lock?: string }
  /** A worker that has no lock is closing itself. */
  | { twinloop: 'closed' }
  | { twinloop: 'events'; events: GameEvent[] }
  /** Something failed. During start-up, `mount` rejects with it. */
  | { twinloop: 'error'; report: ErrorReport }
  /** No worker of this build can run, so the app must end. */
  | { twinloop: 'fatal'; report: ErrorReport }
  /** Something is missing from the picture, and the rest goes on. */
  | { twinloop: 'problem'; report: ErrorReport }
  /** The render worker cannot go on, and needs replacing. */
  | { twinloop: 'crashed'; report: ErrorReport }
  /** The other worker's heartbeat has stopped. */
  | { twinloop: 'peerHung' }
  /** On the copying transport, the figures that go with the answer to a call. */
  | { twinloop: 'vitals'; report: Float64Array }
  /** A download is moving, so a long set-up is not stuck. */
  | { twinloop: 'progress' }
  /** The renderer is about to compile, which may block it for long, or has nothing left to compile. */
  | { twinloop: 'compiling'; busy: boolean }
  | { twinloop: 'inputRequest'; request: InputRequest };

/** What the page posts to a worker with no reply. While `hidden`, nothing ticks and nothing is drawn. */
export type Signal =
  { twinloop: 'input'; event: InputEvent } | { twinloop: 'view'; viewport: Viewport; hidden: boolean };

/** The page's call of a member of a worker's `Control`. */
export interface Call {
  twinloop: 'call';
  id: number;
  name: string;
  args: unknown[];
}

/** A worker's answer to the call with that id. It has a `report` if the call threw. */
export interface Answer {
  twinloop: 'answer';
  id: number;
  result?: unknown;
  report?: ErrorReport;
}

export interface WorkerStart {
  /** Shared, or on the copying transport a copy for the worker to go on from. */
  vitals: ArrayBufferLike;
  /** What to add to the worker's clock to get the page's. */
  clockShift: number;
  viewport: Viewport;
  renderSettings: RenderSettings;
  /** The page's address, for relative URLs. */
  baseUrl: string;
}

export interface GameStart extends WorkerStart {
  settings: WorldSettings;
  /** The renderer's first feedback record, for the set-up to see. */
  feedback: Float64Array | undefined;
  paused: boolean;
}

export interface RenderStart extends WorkerStart {
  canvas: OffscreenCanvas;
  /** The game worker posts its link here. The page never holds the heap, so it cannot keep a dead one alive. */
  port: MessagePort;
}

export interface ScreenshotOptions {
  type?: 'image/png' | 'image/jpeg' | 'image/webp';
  /** From 0 to 1, for JPEG and WebP. */
  quality?: number;
}

/** The calls that both workers answer. */
export interface WorkerControl {
  /** Starts to watch the other worker, afresh. */
  watch(hangSeconds: number): void;
  now(): number;
  startTrace(): void;
  stopTrace(): Span[];
}

export interface GameControl extends WorkerControl {
  start(start: GameStart): Promise<void>;
  /** Opens a new handoff to the renderer at the other end of `port`, and has it draw the world. */
  connect(port: MessagePort): Promise<void>;
  setUp(data: unknown): Promise<void>;
  /** Calls, or reads, the member of the game's API at `path`. */
  call(path: string[], ...args: unknown[]): Promise<unknown>;
  /** Ends the start-up, during which no tick is due. */
  run(): void;
  setPaused(paused: boolean): void;
  step(ticks: number): Promise<void>;
  setTimeScale(scale: number): void;
  fence(): Promise<void>;
}

export interface RenderControl extends WorkerControl {
  start(start: RenderStart): Promise<void>;
  /** Says that the set-up has been drawn, and resolves when the work that waits for that is done. */
  finishLoading(): Promise<void>;
  /** Calls, or reads, the member at `path` of what the worker's set-up returned. */
  call(path: string[], ...args: unknown[]): Promise<unknown>;
  /** Has frames keep to the display, in a browser that gives a worker none that do. */
  followDisplay(refresh: DisplayRefresh): Promise<void>;
  govern(settings: GovernorSettings | undefined): Promise<void>;
  screenshot(options: ScreenshotOptions): Promise<Blob>;
}
