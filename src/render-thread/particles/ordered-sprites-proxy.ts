import type { Camera } from 'three';
import type { SpritesDescription } from '../../shared/particles/sprites.js';
import { createSceneDepth, type SceneDepth } from '../backend/scene-depth.js';
import type { ProxyContext } from '../core/proxy.js';
import { DepthSorter } from './depth-sorter.js';
import { keepInOrder } from './quad-layers.js';
import { SpritesProxy } from './sprites-proxy.js';

/** Sprites that are culled emitter by emitter and drawn in order, and that may fade into what is behind them. */
export class OrderedSpritesProxy extends SpritesProxy {
  private readonly sceneDepth: SceneDepth | undefined;
  private readonly fadeDistance: number;

  constructor(context: ProxyContext, description: SpritesDescription) {
    super(context, description);
    keepInOrder(context, this, description.sort ? new DepthSorter(description.recordWords) : undefined);
    this.sceneDepth = description.depthFade > 0 ? context.service(createSceneDepth) : undefined;
    this.fadeDistance = description.depthFade;
  }

  protected override beforeDraw(camera: Camera, layer: number): void {
    super.beforeDraw(camera, layer);
    const { sceneDepth, factoryUniforms: fade } = this;
    if (!sceneDepth) return;
    fade.sceneDepth.value = sceneDepth.capture(camera, this.layers[layer].object);
    fade.depthFade.value = fade.sceneDepth.value ? this.fadeDistance : 0;
    const { elements } = camera.projectionMatrix;
    fade.depthProjection.value.set(elements[10], elements[11], elements[14], elements[15]);
  }
}
