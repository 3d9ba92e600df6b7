import type { InputRequest, Viewport } from '../shared/input.js';
import type { WorkerControl, WorkerStart } from '../shared/protocol.js';
import type { InputForwarder } from './input-forwarder.js';
import type { WorkerClient, WorkerEvents } from './worker-client.js';

/** One renderer, in a worker or in this thread. One that fails is replaced by another. */
export interface RendererClient extends Pick<WorkerClient<WorkerControl>, 'greeted' | 'call' | 'signal' | 'terminate'> {
  /** Joins the handoff that the game worker opens on `port`. */
  start(describe: (clockShift: number) => WorkerStart, port: MessagePort): Promise<void>;
  finishLoading?(): Promise<void>;
}

/** Shows an app and takes its input: on a canvas of its own, or in a host's scene. */
export interface Presenter<Renderer extends RendererClient = RendererClient> {
  readonly viewport: Viewport;
  /** Whether the app should rest. */
  readonly hidden: boolean;
  /** What the game's relative URLs are relative to. */
  readonly baseUrl: string;
  /** The `HOST_VIEW` of a host's camera, for the game's set-up. */
  readonly hostView?: Float64Array;
  /** None for a host in a worker. */
  readonly input?: InputForwarder | undefined;
  /** Settles when the input code that the game has asked for so far is loaded. */
  readonly inputReady?: Promise<unknown> | undefined;
  onInputRequest(request: InputRequest): void;
  createRenderer(events: WorkerEvents): Renderer;
}
