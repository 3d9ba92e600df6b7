import type { Camera, Object3D, Vector2, WebGLRenderer } from 'three';
import type { TwinloopError } from '../../shared/errors.js';
import type { RecordRange } from '../../shared/handoff/transport.js';
import type { HeapViews } from '../../shared/heap-views.js';
import type { Notice } from '../../shared/protocol.js';

/** The moment that a frame shows. */
export interface Frame {
  tick: number;
  /** Simulated seconds, blended like everything else. */
  time: number;
  /** How far to blend from the previous tick to `tick`, from 0 to 1. */
  blend: number;
}

/** The blend for records that `tick` wrote. Those of an earlier tick have come to rest. */
export function blendFor(frame: Readonly<Frame>, tick: number): number {
  return tick === frame.tick ? frame.blend : 1;
}

/** The render thread's half of a component. It holds nothing that its component cannot give it again. */
export interface RenderProxy {
  /** Whether it draws nothing itself, as a material does. If removed, it then stays for proxies whose code is loading. */
  readonly resource?: boolean;
  /** Gets what the component passed to `link.send`. */
  message?(message: never): void;
  /** Gets a `link.command`. The payload is valid during the call. */
  command?(opcode: number, pointer: number, bytes: number): void;
  /**
   * Gets a channel's new records, after the frame's commands. Upload them now. The bytes are valid until the channel's
   * next records arrive, and `range` itself only during the call.
   */
  records?(range: Readonly<RecordRange>): void;
  /** Called before a frame in which anything arrived, and before each further frame while it returns true. */
  update?(frame: Readonly<Frame>): boolean;
  /** @internal Whether `update` last returned true only for the ticks to come, so that a paused world can rest. */
  readonly waitsForTick?: boolean;
  /**
   * Called before every frame, when all proxies are updated and the camera is final. For culling and render targets.
   * It is called first for each side view that the frame draws, with that view's camera as the context's.
   */
  prepare?(frame: Readonly<Frame>): void;
  dispose(): void;
}

/** A camera that draws the scene into a render target before the stage's does. */
export interface SideView {
  readonly camera: Camera;
  /** Of its picture, in pixels. */
  readonly size: Vector2;
  /** Returns whether to draw in this frame, and if so makes the camera final. `isNew` is false in a scene at rest. */
  aim(frame: Readonly<Frame>, isNew: boolean): boolean;
  /** Called once every proxy is prepared for the camera. */
  draw(): void;
}

/** What every proxy can reach, with or without a GPU. */
export interface ProxyServices {
  readonly heap: HeapViews;
  /** @internal Each is called once a frame, when all proxies are updated and before any is prepared. */
  readonly frameTasks: Set<(frame: Readonly<Frame>) => void>;
  /** A proxy adds its own, and takes it out when it is disposed. */
  readonly sideViews: Set<SideView>;
  /** The side view that is being prepared or drawn. */
  sideView?: SideView;
  /** The proxy of the component whose `link.id` is `id`. */
  find<Found extends RenderProxy>(id: number): Found | undefined;
  /** Tells the page's `onError` of something that the picture can go on without. */
  report(error: TwinloopError): void;
  /** @internal Tells the supervisor. */
  notify(notice: Notice): void;
  /** Sends data to the `onReply` of the component `id`, if it is still in the world. For what is rare, never per frame. */
  reply(id: number, message: unknown): void;
  /** Keeps fences waiting, and this frame's payloads and assets valid, until `work` ends. Drawing goes on. */
  hold(work: Promise<unknown>): void;
  /** Says, during a draw, that the picture depends on `frame.time`. A stage that draws on demand then follows ticks. */
  drewTime(): void;
  /** Says that the picture has changed by itself: with nothing received, no `hold` and no `update` that returned true. */
  requestFrame(): void;
}

/** How a proxy keeps what it uses alive. Whatever it has not released is released once it is disposed. */
export interface ProxyUses {
  /** Finds a proxy as `find` does, or takes one, and keeps it from being disposed even if its component is removed. */
  use<Found extends RenderProxy>(target: number | Found | undefined): Found | undefined;
  /** Undoes one `use` of a proxy, or lets go of a shared value. */
  release(value: object | undefined): void;
  /** What all users of `create` and `key` share. It is made for the first, and disposed with the last. */
  shared<Value extends { dispose(): void }>(create: (context: this) => Value): Value;
  shared<Value extends { dispose(): void }, Key>(create: (context: this, key: Key) => Value, key: Key): Value;
  /** A shared value that stays until the renderer is disposed. For what is slow to make again, such as a shader. */
  service<Value extends { dispose(): void }>(create: (context: this) => Value): Value;
}

/** Where proxies draw. */
export interface Stage {
  readonly renderer: WebGLRenderer;
  /** The parent of every proxy's objects. */
  readonly root: Object3D;
  readonly camera: Camera;
  /** Whether the scene is drawn into a render target, as under post-processing. */
  readonly offscreen: boolean;
  /** Whether the renderer, the scene and the camera are a host's. */
  readonly guest: boolean;
  /** @internal What a governor multiplies the pixel error by. */
  readonly errorScale?: number;
}

export type ProxyContext<Host = Stage> = ProxyServices & ProxyUses & Host;

/** Makes a proxy from what its component's `describe` returned. `id` is the component's `link.id`. */
export type ProxyFactory<Host = Stage> = (context: ProxyContext<Host>, description: never, id: number) => RenderProxy;

/** Proxy factories by name. One behind `load` is downloaded when its first component appears. */
export type ProxyRegistry<Host = Stage> = Record<string, ProxyFactory<Host> | { load(): Promise<ProxyFactory<Host>> }>;
