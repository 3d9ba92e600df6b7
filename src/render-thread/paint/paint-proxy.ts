import { PAINT_PATCH, type PaintDescription } from '../../shared/paint/paint-records.js';
import { RecordTexture } from '../backend/record-texture.js';
import type { ProxyContext, RenderProxy } from '../core/proxy.js';

const TEXEL_BYTES = 16;
const HEADER_BYTES = PAINT_PATCH.stride * 4;

/** The paint of one mesh. It draws nothing itself: the mesh's vertex factory reads it. */
export class PaintProxy implements RenderProxy {
  readonly resource = true;
  readonly texels: RecordTexture;

  constructor(
    private readonly context: ProxyContext,
    { texels }: PaintDescription,
  ) {
    this.texels = new RecordTexture(context.renderer, 'vec4');
    this.texels.reserve(texels * TEXEL_BYTES);
  }

  command(_opcode: number, pointer: number, bytes: number): void {
    const { heap } = this.context;
    const firstTexel = heap.u32[pointer / 4 + PAINT_PATCH.firstTexel];
    this.texels.write(heap, pointer + HEADER_BYTES, bytes - HEADER_BYTES, firstTexel * TEXEL_BYTES);
  }

  dispose(): void {
    this.texels.dispose();
  }
}
