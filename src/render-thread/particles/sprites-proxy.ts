import { type Camera, type IUniform, Mesh, Vector2, Vector3, Vector4 } from 'three';
import { SPRITE_FACINGS, type SpritesDescription } from '../../shared/particles/sprites.js';
import { QuadGeometry } from '../backend/quad-geometry.js';
import { RecordTexture } from '../backend/record-texture.js';
import type { ProxyContext } from '../core/proxy.js';
import { BatchProxy } from './batch-proxy.js';
import { textureUniforms } from './particle-texture.js';
import { SPRITE_FACTORY } from './sprite-factory.js';

export class SpritesProxy extends BatchProxy {
  private readonly quads: QuadGeometry;
  protected readonly drawOrder: RecordTexture;
  protected readonly fade: Record<'depthFade' | 'depthProjection' | 'sceneDepth', IUniform> = {
    depthFade: { value: 0 },
    depthProjection: { value: new Vector4() },
    sceneDepth: { value: null },
  };

  constructor(context: ProxyContext, description: SpritesDescription) {
    const { material, recordWords, sort, columns, rows } = description;
    super(context, recordWords);
    this.quads = new QuadGeometry(context);
    this.drawOrder = new RecordTexture(context.renderer, 'uvec4');
    const uniforms: Record<string, IUniform> = {
      ...textureUniforms(context, description),
      drawOrder: { value: this.drawOrder.texture },
      sorted: { value: sort },
      facing: { value: SPRITE_FACINGS.indexOf(description.facing) },
      facingAxis: { value: new Vector3().fromArray(description.axis) },
      stretchTicks: { value: description.stretchTicks },
      cells: { value: new Vector2(columns, rows) },
      blendFrames: { value: description.blendFrames && columns * rows > 1 },
      ...this.fade,
    };
    const mesh = new Mesh(this.quads);
    mesh.renderOrder = description.order;
    this.addDraw(mesh, { material, factory: SPRITE_FACTORY, uniforms }, (camera) => this.beforeDraw?.(camera, mesh));
  }

  override dispose(): void {
    super.dispose();
    this.drawOrder.dispose();
  }

  protected beforeDraw?(camera: Camera, mesh: Mesh): void;

  protected setCount(count: number): void {
    this.quads.setQuadCount(count);
  }
}
