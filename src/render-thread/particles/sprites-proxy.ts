import { type Camera, type Texture, Vector2, Vector3 } from 'three';
import { SPRITE_FACINGS, type SpritesDescription } from '../../shared/particles/sprites.js';
import { RecordTexture } from '../gpu/record-texture.js';
import type { TextureProxy } from '../materials/index.js';
import type { ProxyContext } from '../proxy.js';
import { DepthSorter } from './depth-sorter.js';
import { QuadBatchProxy } from './quad-batch-proxy.js';
import { SPRITE_FACTORY } from './sprite-factory.js';

export class SpritesProxy extends QuadBatchProxy {
  private readonly drawOrder: RecordTexture;
  private readonly sorter: DepthSorter | undefined;
  private readonly image: TextureProxy | undefined;
  private readonly map: { value: Texture | null };
  private readonly textured: { value: boolean };

  constructor(context: ProxyContext, description: SpritesDescription) {
    const { material, recordWords, order, sort, texture } = description;
    const drawOrder = new RecordTexture(context.renderer, 'uvec4');
    const uniforms = {
      drawOrder: { value: drawOrder.texture },
      sorted: { value: sort },
      recordWords: { value: recordWords },
      facing: { value: SPRITE_FACINGS.indexOf(description.facing) },
      facingAxis: { value: new Vector3().fromArray(description.axis) },
      stretchTicks: { value: description.stretchTicks },
      cells: { value: new Vector2(description.columns, description.rows) },
      blendFrames: { value: description.blendFrames && description.columns * description.rows > 1 },
      softness: { value: description.softness ?? -1 },
      spriteMap: { value: null },
      textured: { value: false },
    };
    super(context, { material, factory: SPRITE_FACTORY, uniforms, recordWords, order });
    this.drawOrder = drawOrder;
    this.map = uniforms.spriteMap;
    this.textured = uniforms.textured;
    this.sorter = sort ? new DepthSorter(recordWords) : undefined;
    this.image = texture === undefined ? undefined : context.find<TextureProxy>(texture);
  }

  override dispose(): void {
    super.dispose();
    this.drawOrder.dispose();
  }

  protected override beforeDraw(camera: Camera): void {
    super.beforeDraw(camera);
    this.map.value = this.image?.texture ?? null;
    this.textured.value = this.image !== undefined;
    const order = this.sorter?.sort(this.context.heap, this.latest, this.frames, camera);
    if (order) this.drawOrder.upload({ u32: order }, 0, Math.ceil(this.latest.count / 4) * 16);
  }
}
