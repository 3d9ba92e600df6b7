import type { Camera, Sphere } from 'three';
import type { RecordRange } from '../../../shared/handoff/transport.js';
import { isBlended } from '../../../shared/materials/shader-map.js';
import type { GpuBatchDescription } from '../../../shared/particles/gpu/effect.js';
import { RIBBON_POINT, RIBBONS_PROXY } from '../../../shared/particles/ribbons.js';
import { SPRITES_PROXY, type SpritesDescription } from '../../../shared/particles/sprites.js';
import type { Frame, ProxyContext, RenderProxy } from '../../core/proxy.js';
import { OrderedSpritesProxy } from '../ordered-sprites-proxy.js';
import type { QuadsProxy } from '../quads-proxy.js';
import type { RecordSource } from '../record-source.js';
import { RibbonsProxy } from '../ribbons-proxy.js';
import { SpritesProxy } from '../sprites-proxy.js';
import { GpuRecords } from './gpu-records.js';

type QuadsClass = new (context: ProxyContext, description: SpritesDescription, source: RecordSource) => QuadsProxy;

/** The proxy that would draw these sprites or trails from the heap, made to draw them from where the GPU wrote them. */
function fromGpu(Base: QuadsClass) {
  return class extends Base {
    constructor(
      private readonly gpu: GpuRecords,
      description: SpritesDescription,
    ) {
      super(gpu.context, description, gpu.source);
      gpu.drawWith(this);
    }

    override records(range: Readonly<RecordRange>): void {
      this.gpu.receiveFrames(range);
    }

    override update(frame: Readonly<Frame>): boolean {
      const waiting = this.gpu.update();
      return super.update(frame) || waiting;
    }

    override prepare(): void {
      super.prepare();
      (this.layers[0].object.geometry.boundingSphere as Sphere).radius += this.gpu.margin;
    }

    override dispose(): void {
      super.dispose();
      this.gpu.dispose();
    }

    protected override beforeDraw(camera: Camera, layer: number): void {
      this.gpu.arrange(camera);
      super.beforeDraw(camera, layer);
    }
  };
}

const [GpuSprites, GpuOrderedSprites, GpuTrails] = [SpritesProxy, OrderedSpritesProxy, RibbonsProxy].map(fromGpu);

export function createGpuQuadsProxy(
  context: ProxyContext,
  batch: GpuBatchDescription<SpritesDescription>,
): RenderProxy {
  const { proxy, drawn } = batch;
  const recordWords = proxy === RIBBONS_PROXY ? RIBBON_POINT.stride : drawn.recordWords;
  const gpu = new GpuRecords(context, batch, {
    recordWords,
    sorted: drawn.sort ?? false,
    solid: !isBlended(drawn.blend),
  });
  return new (proxy === RIBBONS_PROXY ? GpuTrails : proxy === SPRITES_PROXY ? GpuSprites : GpuOrderedSprites)(
    gpu,
    drawn,
  );
}
