import { Vector2, Vector3, Vector4 } from 'three';
import { SPRITE_FACINGS, type SpritesDescription } from '../../shared/particles/sprites.js';
import type { ProxyContext } from '../core/proxy.js';
import { QuadsProxy } from './quads-proxy.js';
import { SPRITE_FACTORY } from './sprite-factory.js';

export class SpritesProxy extends QuadsProxy {
  constructor(context: ProxyContext, description: SpritesDescription) {
    const { columns, rows } = description;
    super(context, description, SPRITE_FACTORY, {
      facing: { value: SPRITE_FACINGS.indexOf(description.facing) },
      facingAxis: { value: new Vector3().fromArray(description.axis) },
      stretchTicks: { value: description.stretchTicks },
      cells: { value: new Vector2(columns, rows) },
      blendFrames: { value: description.blendFrames && columns * rows > 1 },
      depthFade: { value: 0 },
      depthProjection: { value: new Vector4() },
      sceneDepth: { value: null },
    });
  }
}
