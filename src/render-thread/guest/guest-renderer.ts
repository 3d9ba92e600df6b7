import { Vector2, Vector4 } from 'three';
import type { Guest, GuestEvents, GuestStart, Region } from '../../shared/guest.js';
import { HOST_VIEW } from '../../shared/host-view.js';
import type { Viewport } from '../../shared/input.js';
import { ENVIRONMENT_PROXY } from '../../shared/lighting/environment-state.js';
import type { RenderSettings } from '../../shared/render-settings.js';
import { openReceiver } from '../core/open-receiver.js';
import type { ProxyRegistry } from '../core/proxy.js';
import { BUILT_IN_PROXIES } from '../features.js';
import { HostObjects } from '../host-objects/host-objects.js';
import { createPanelProbe } from '../widgets/panel-probe.js';
import { FrameDemand } from './frame-demand.js';
import { GuestLoop } from './guest-loop.js';
import { GuestStage, type Host } from './guest-stage.js';
import { writeView } from './host-camera.js';

export interface GuestOptions {
  renderSettings: RenderSettings;
  proxies: ProxyRegistry;
  postProcessing: boolean;
}

const size = /* @__PURE__ */ new Vector2();
const viewport = /* @__PURE__ */ new Vector4();

/** The render side of an attached app. It lasts as long as the app, while handoffs and their proxies come and go. */
export class GuestRenderer implements Guest {
  readonly stage: GuestStage;
  readonly demand = new FrameDemand();
  readonly size: Viewport = { width: 0, height: 0, pixelRatio: 0 };
  region: Region = { left: 0, top: 0, width: 1, height: 1 };
  readonly objects: HostObjects;
  /** The feedback record: the `HOST_VIEW`, then the poses that the game follows. */
  view = new Float64Array(HOST_VIEW.stride);
  private lastView = new Float64Array(HOST_VIEW.stride);
  private readonly registry: ProxyRegistry;
  private events: GuestEvents | undefined;
  private loop: GuestLoop | undefined;

  constructor(host: Host, { renderSettings, proxies, postProcessing }: GuestOptions) {
    this.stage = new GuestStage(host, renderSettings);
    this.stage.stageRoot.offscreen = postProcessing;
    this.stage.stageRoot.onDraw = () => this.readViewport();
    this.objects = new HostObjects(this.stage.root);
    // The surroundings are the host's.
    const noEnvironment = { [ENVIRONMENT_PROXY]: () => ({ dispose() {} }) };
    this.registry = { ...BUILT_IN_PROXIES, ...this.objects.proxies, ...noEnvironment, ...proxies };
  }

  enter(events: GuestEvents, signal: AbortSignal): void {
    const { stage } = this;
    const canvas = stage.renderer.domElement;
    stage.scene.add(stage.stageRoot.object);
    this.look();
    this.events = events;
    canvas.addEventListener('webglcontextlost', () => this.loop?.dropProxies(), { signal });
    // The renderer listened first, so it is whole again by then.
    canvas.addEventListener('webglcontextrestored', () => events.restored(), { signal });
    signal.addEventListener('abort', () => {
      stage.dispose();
      this.demand.ask();
    });
  }

  async join(start: GuestStart): Promise<void> {
    const receiver = await openReceiver(start.port, start.vitals);
    if (start.signal.aborted) return receiver.dispose();
    const loop = new GuestLoop(this.stage, this.demand, receiver, this.registry, start);
    this.loop = loop;
    const probe = loop.mirror?.context.service(createPanelProbe);
    if (probe) probe.isOccluded = (ray, distance) => this.objects.occludes(ray, distance, this.stage.camera);
    receiver.sendFeedback(this.view);
    start.signal.addEventListener('abort', () => {
      this.loop = undefined;
      loop.stop();
    });
  }

  update(): void {
    this.demand.due = false;
    if (!this.loop) return;
    this.look();
    this.loop.frame();
  }

  isOverPanel(u: number, v: number): boolean {
    const { left, top, width, height } = this.region;
    const across = (u - left) / width;
    const down = (v - top) / height;
    if (across < 0 || across > 1 || down < 0 || down > 1) return false;
    return this.loop?.mirror?.context.service(createPanelProbe).test(across, down) ?? false;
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

  /** Tells the game what has changed of the host's camera, objects and size. */
  private look(): void {
    const length = HOST_VIEW.stride + this.objects.poseLength;
    if (length !== this.view.length) {
      this.view = Float64Array.from({ length }, (_, index) => (index < HOST_VIEW.stride ? this.view[index] : 0));
      this.lastView = new Float64Array(length);
    }
    const { stage, view, lastView } = this;
    stage.updateMatrices();
    lastView.set(view);
    writeView(stage.camera, stage.root, view);
    this.objects.writePoses(view, HOST_VIEW.stride);
    if (view.some((value, index) => value !== lastView[index])) this.loop?.receiver.sendFeedback(view);
    const { x: width, y: height } = stage.renderer.getSize(size);
    const pixelRatio = stage.renderer.getPixelRatio();
    if (width === this.size.width && height === this.size.height && pixelRatio === this.size.pixelRatio) return;
    Object.assign(this.size, { width, height, pixelRatio });
    this.events?.resized();
  }
}
