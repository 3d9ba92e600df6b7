import { type Camera, type IUniform, Mesh } from 'three';
import type { SurfaceDescription } from '../../shared/particles/emitter-batch.js';
import { QUAD_GLSL, QuadGeometry } from '../backend/quad-geometry.js';
import { RecordTexture } from '../backend/record-texture.js';
import type { Frame, ProxyContext } from '../core/proxy.js';
import type { VertexFactory } from '../materials/index.js';
import { type BatchDraw, BatchProxy } from './batch-proxy.js';
import { textureUniforms } from './particle-texture.js';
import { pointGlsl } from './point-glsl.js';
import type { QuadOrder } from './quad-order.js';
import type { RecordSource } from './record-source.js';

const DRAW_LIST_GLSL = /* glsl */ `
uniform highp usampler2D drawList;
uniform int firstListed;
int recordAt(int index) {
  if (firstListed < 0) return index;
  int place = firstListed + index;
  return int(texelFetch(drawList, texelOf(place >> 2), 0)[place & 3]);
}
`;

/** Declares all of `QUAD_GLSL` and `POINT_GLSL`, and `recordAt(index)`, the record that is drawn in that turn. */
export function quadRecordGlsl(source: RecordSource | undefined): string {
  return (
    QUAD_GLSL + pointGlsl(source?.glsl) + (source ? 'int recordAt(int index) { return index; }\n' : DRAW_LIST_GLSL)
  );
}

/** A renderer's batches of sprites and ribbons. They are put in order once the code for that has been downloaded. */
export const createQuadBatches = () => ({
  members: new Set<QuadsProxy>(),
  /** Set when one of them has changed or left. */
  stale: false,
  arrange() {},
  dispose() {},
});

/** A batch of flat particles. It is one draw, unless another batch must be drawn between two of its emitters. */
export class QuadsProxy extends BatchProxy {
  readonly layers: BatchDraw<QuadGeometry>[] = [];
  readonly drawList: RecordTexture;
  /** Where the layer that is being drawn starts in the list, or -1 to draw the records as they lie. */
  readonly firstListed = { value: -1 };
  order: QuadOrder | undefined;
  private readonly batches: ReturnType<typeof createQuadBatches>;

  /** `spareRecords` is how many more records than quads an emitter has. */
  constructor(
    context: ProxyContext,
    readonly surface: SurfaceDescription & { recordWords: number },
    private readonly factory: VertexFactory,
    protected readonly factoryUniforms: Record<string, IUniform>,
    source?: RecordSource,
    readonly spareRecords = 0,
  ) {
    super(context, surface.recordWords, source);
    this.drawList = new RecordTexture(context.renderer, 'uvec4');
    Object.assign(factoryUniforms, textureUniforms(context, surface), {
      drawList: { value: this.drawList.texture },
      firstListed: this.firstListed,
    });
    this.addLayer();
    this.batches = context.service(createQuadBatches);
    // A source has an order of its own, and is one draw.
    if (!source) this.batches.members.add(this);
  }

  addLayer(): void {
    const { layers, factory, factoryUniforms: uniforms } = this;
    const layer = layers.length;
    const mesh = new Mesh(new QuadGeometry(this.context));
    mesh.renderOrder = this.surface.order;
    const options = { material: this.surface.material, factory, uniforms };
    layers.push(this.addDraw(mesh, options, (camera) => this.beforeDraw(camera, layer)));
  }

  override update(frame: Readonly<Frame>): boolean {
    const { version } = this.bounds;
    const moving = super.update(frame);
    this.batches.stale ||= this.bounds.version !== version;
    return moving;
  }

  override prepare(): void {
    this.batches.arrange();
    super.prepare();
  }

  override dispose(): void {
    super.dispose();
    this.batches.members.delete(this);
    this.batches.stale = true;
    this.order = undefined;
    this.drawList.dispose();
  }

  protected beforeDraw(camera: Camera, layer: number): void {
    this.order?.beforeDraw(camera, layer);
  }

  protected setCount(count: number): void {
    this.layers[0].object.geometry.setQuadCount(Math.max(count - this.spareRecords, 0));
    if (count === 0) this.order?.trim();
  }
}
