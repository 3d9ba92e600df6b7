import { type Camera, Vector2, Vector3, Vector4 } from 'three';
import { SPRITE_FACINGS, type SpritesDescription } from '../../shared/particles/sprites.js';
import { createSceneDepth, type SceneDepth } from '../backend/scene-depth.js';
import type { ProxyContext } from '../core/proxy.js';
import { billboardFactory } from './billboard-factory.js';
import { DepthSorter } from './depth-sorter.js';
import { DISC } from './point-sprite-factory.js';
import { keepInOrder } from './quad-layers.js';
import type { RecordSource } from './record-source.js';
import { spriteFactory } from './sprite-factory.js';
import { type SpriteShaders, SpritesProxy } from './sprites-proxy.js';
import { TEXTURED_POINT } from './textured-point.js';

/** Sprites of any kind. They are culled emitter by emitter and drawn in order, and may fade into what is behind them. */
export class OrderedSpritesProxy extends SpritesProxy {
  private readonly sceneDepth: SceneDepth | undefined;
  private readonly fadeDistance: number;

  constructor(context: ProxyContext, description: SpritesDescription, source?: RecordSource) {
    super(context, description, source, shadersFor(description, source));
    if (!source) keepInOrder(context, this, description.sort ? new DepthSorter(description.recordWords) : undefined);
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

function shadersFor(description: SpritesDescription, source: RecordSource | undefined): SpriteShaders {
  const { columns, rows } = description;
  const textured = description.texture !== undefined;
  if (description.isBillboard)
    return { quads: billboardFactory(textured, source), points: textured ? TEXTURED_POINT : DISC };
  const uniforms = {
    facing: { value: SPRITE_FACINGS.indexOf(description.facing) },
    facingAxis: { value: new Vector3().fromArray(description.axis) },
    stretchTicks: { value: description.stretchTicks },
    cells: { value: new Vector2(columns, rows) },
    blendFrames: { value: description.blendFrames && columns * rows > 1 },
    depthFade: { value: 0 },
    depthProjection: { value: new Vector4() },
    sceneDepth: { value: null },
  };
  return { quads: spriteFactory(source), uniforms };
}
