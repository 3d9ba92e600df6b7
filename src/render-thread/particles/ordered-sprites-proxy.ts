import type { Camera, Mesh } from 'three';
import type { SpritesDescription } from '../../shared/particles/sprites.js';
import type { ProxyContext } from '../core/proxy.js';
import { DepthSorter } from './depth-sorter.js';
import { createSceneDepth, type SceneDepth } from './scene-depth.js';
import { SpritesProxy } from './sprites-proxy.js';

/** Sprites that are drawn from back to front, or that fade into what is behind them. */
export class DepthSpritesProxy extends SpritesProxy {
  private readonly sorter: DepthSorter | undefined;
  private readonly sceneDepth: SceneDepth | undefined;
  private readonly fadeDistance: number;

  constructor(context: ProxyContext, description: SpritesDescription) {
    super(context, description);
    this.sorter = description.sort ? new DepthSorter(description.recordWords) : undefined;
    this.sceneDepth = description.depthFade > 0 ? context.service(createSceneDepth) : undefined;
    this.fadeDistance = description.depthFade;
  }

  protected override setCount(count: number): void {
    super.setCount(count);
    if (count > 0) return;
    this.drawOrder.reserve(0);
    this.sorter?.trim();
  }

  protected override beforeDraw(camera: Camera, mesh: Mesh): void {
    const { context, latest, sceneDepth, fade } = this;
    const order = this.sorter?.sort(context.heap, latest, this.frames, camera);
    if (order) this.drawOrder.upload({ u32: order }, 0, Math.ceil(latest.count / 4) * 16);
    if (!sceneDepth) return;
    fade.sceneDepth.value = sceneDepth.capture(camera, mesh);
    fade.depthFade.value = fade.sceneDepth.value ? this.fadeDistance : 0;
    const { elements } = camera.projectionMatrix;
    fade.depthProjection.value.set(elements[10], elements[11], elements[14], elements[15]);
  }
}
