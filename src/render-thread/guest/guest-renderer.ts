import { Vector2, Vector4 } from 'three';
import type { Guest, GuestEvents, GuestStart, Region } from '../../shared/guest.js';
import { HOST_VIEW } from '../../shared/host-view.js';
import type { Viewport } from '../../shared/input.js';
import type { GuestFeature } from '../core/feature.js';
import { openReceiver } from '../core/open-receiver.js';
import type { ProxyRegistry } from '../core/proxy.js';
import { FrameDemand } from './frame-demand.js';
import { GuestLoop } from './guest-loop.js';
import type { GuestStage } from './guest-stage.js';
import { writeView } from './host-camera.js';

const size = /* @__PURE__ */ new Vector2();
const viewport = /* @__PURE__ */ new Vector4();

/** The render side of an attached app. It lasts as long as the app, while handoffs and their proxies come and go. */
export class GuestRenderer implements Guest {
  readonly demand = new FrameDemand();
  readonly size: Viewport = { width: 0, height: 0, pixelRatio: 0 };
  region: Region = { left: 0, top: 0, width: 1, height: 1 };
  /** The feedback record: the `HOST_VIEW`, then what the features add. */
  view = new Float64Array(HOST_VIEW.stride);
  private lastView = new Float64Array(HOST_VIEW.stride);
  private events: GuestEvents | undefined;
  private loop: GuestLoop | undefined;

  constructor(
    readonly stage: GuestStage,
    private readonly features: readonly GuestFeature[],
    private readonly proxies: ProxyRegistry,
  ) {
    stage.stageRoot.onDraw = () => this.readViewport();
  }

  enter(events: GuestEvents, signal: AbortSignal): void {
    const { stage } = this;
    const canvas = stage.renderer.domElement;
    stage.scene.add(stage.stageRoot.object);
    this.sendChanges();
    this.events = events;
    canvas.addEventListener('webglcontextlost', () => this.loop?.dropProxies(), { signal });
    // The renderer listened first, so it is whole again by then.
    canvas.addEventListener('webglcontextrestored', () => events.restored(), { signal });
    signal.addEventListener('abort', () => {
      stage.stageRoot.object.removeFromParent();
      for (const feature of this.features) feature.dispose?.();
      this.demand.ask();
    });
  }

  async join(start: GuestStart): Promise<void> {
    const receiver = await openReceiver(start.port, start.vitals);
    if (start.signal.aborted) return receiver.dispose();
    const loop = new GuestLoop(this.stage, this.demand, receiver, this.features, this.proxies, start);
    this.loop = loop;
    receiver.sendFeedback(this.view);
    start.signal.addEventListener('abort', () => {
      this.loop = undefined;
      loop.stop();
    });
  }

  update(): void {
    this.demand.due = false;
    if (!this.loop) return;
    this.sendChanges();
    this.loop.frame();
  }

  takesPointer(u: number, v: number): boolean {
    const { left, top, width, height } = this.region;
    const across = (u - left) / width;
    const down = (v - top) / height;
    if (across < 0 || across > 1 || down < 0 || down > 1) return false;
    const context = this.loop?.mirror?.context;
    return context !== undefined && this.features.some((feature) => feature.takesPointer?.(context, across, down));
  }

  /** A host may draw the world in a part of its canvas, and sets that viewport only for the draw. */
  private readViewport(): void {
    const { renderer } = this.stage;
    const { x, y, z, w } = renderer.getViewport(viewport);
    renderer.getSize(size);
    const left = x / size.x;
    const top = 1 - (y + w) / size.y;
    const width = z / size.x;
    const height = w / size.y;
    const { region } = this;
    const same = left === region.left && top === region.top && width === region.width && height === region.height;
    if (same || !(size.x * size.y * z * w > 0)) return;
    this.region = { left, top, width, height };
    // After the host's last draw of this frame.
    queueMicrotask(() => this.events?.resized());
  }

  /** Tells the game what has changed of the host's camera and size, and of what the features watch. */
  private sendChanges(): void {
    let length: number = HOST_VIEW.stride;
    for (const feature of this.features) length += feature.feedbackLength ?? 0;
    if (length !== this.view.length) {
      this.view = Float64Array.from({ length }, (_, index) => (index < HOST_VIEW.stride ? this.view[index] : 0));
      this.lastView = new Float64Array(length);
    }
    const { stage, view, lastView } = this;
    stage.updateMatrices();
    lastView.set(view);
    writeView(stage.camera, stage.root, view);
    let offset: number = HOST_VIEW.stride;
    for (const feature of this.features) {
      feature.writeFeedback?.(view, offset);
      offset += feature.feedbackLength ?? 0;
    }
    if (view.some((value, index) => value !== lastView[index])) this.loop?.receiver.sendFeedback(view);
    const { x: width, y: height } = stage.renderer.getSize(size);
    const pixelRatio = stage.renderer.getPixelRatio();
    if (width === this.size.width && height === this.size.height && pixelRatio === this.size.pixelRatio) return;
    Object.assign(this.size, { width, height, pixelRatio });
    this.events?.resized();
  }
}
