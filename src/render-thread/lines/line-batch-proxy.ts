import { Mesh, Vector2, Vector3, Vector4 } from 'three';
import { LASTING_LINE, LINE, type LineBatchDescription, ORIGIN, WRITE_LINES } from '../../shared/lines/line-records.js';
import { QuadGeometry } from '../gpu/quad-geometry.js';
import { RecordTexture } from '../gpu/record-texture.js';
import { bindMaterial } from '../materials/index.js';
import type { ProxyContext, RenderProxy } from '../proxy.js';
import { LINE_FACTORY } from './line-factory.js';

const TEXEL_WORDS = 4;
const SLOT_BYTES = LASTING_LINE.stride * 4;
/** World lines write no depth, so they follow other translucent things, which would paint over those in front. */
const RENDER_ORDER = { world: 1, foreground: Number.MAX_SAFE_INTEGER };

/** Draws a batch in one call. One-tick lines arrive as records, and lasting ones as commands. */
export function createLineBatchProxy(context: ProxyContext, description: LineBatchDescription): RenderProxy {
  const { heap, renderer } = context;
  const { depth, material, slots } = description;
  const records = new RecordTexture(renderer, 'uvec4');
  if (slots) records.reserve(slots * SLOT_BYTES);
  const strides = slots ? new Vector2(LASTING_LINE.stride, LASTING_LINE.stride) : new Vector2(0, LINE.stride);
  const uniforms = {
    lineRecords: { value: records.texture },
    lineStrides: { value: strides.divideScalar(TEXEL_WORDS) },
    eyeCoarse: { value: new Vector3() },
    eyeFine: { value: new Vector3() },
    viewportPixels: { value: new Vector2() },
    pixelRatio: { value: 1 },
  };
  const mesh = new Mesh(new QuadGeometry(context));
  mesh.frustumCulled = mesh.matrixAutoUpdate = mesh.visible = false;
  mesh.renderOrder = RENDER_ORDER[depth];
  context.root.add(mesh);

  const viewport = new Vector4();
  const binding = bindMaterial(context, mesh, { material, factory: LINE_FACTORY, uniforms });
  binding.onBeforeDraw = (camera) => {
    // The eye goes as two floats, so that it cancels a far origin exactly.
    const eye = mesh.worldToLocal(uniforms.eyeFine.value.setFromMatrixPosition(camera.matrixWorld));
    eye.sub(uniforms.eyeCoarse.value.set(Math.fround(eye.x), Math.fround(eye.y), Math.fround(eye.z)));
    renderer.getCurrentViewport(viewport);
    uniforms.viewportPixels.value.set(viewport.width, viewport.height);
    uniforms.pixelRatio.value = renderer.getPixelRatio();
  };
  const show = (count: number) => {
    mesh.geometry.setQuadCount(count);
    mesh.visible = count > 0;
  };

  return {
    records({ pointer, bytes }) {
      records.upload(heap, pointer, bytes);
      show(Math.max(bytes / 4 - ORIGIN.stride, 0) / LINE.stride);
    },
    command(_opcode, pointer, bytes) {
      const headerBytes = WRITE_LINES.stride * 4;
      const first = heap.u32[pointer / 4 + WRITE_LINES.first];
      records.write(heap, pointer + headerBytes, bytes - headerBytes, first * SLOT_BYTES);
      show(heap.u32[pointer / 4 + WRITE_LINES.slotsInUse]);
    },
    dispose() {
      binding.dispose();
      mesh.removeFromParent();
      mesh.geometry.dispose();
      records.dispose();
    },
  };
}
