import { Vector2, Vector3 } from 'three';
import {
  ELEMENT_WORDS,
  KIND,
  type LineBatchDescription,
  STYLE,
  TICK_CHANNEL,
  WRITE_LINES,
} from '../../shared/lines/line-records.js';
import { RecordTexture } from '../backend/record-texture.js';
import { readViewportSize } from '../backend/viewport.js';
import type { ProxyContext, RenderProxy } from '../core/proxy.js';
import { LINE_FACTORY } from './line-factory.js';
import { createQuadMesh, RENDER_ORDER } from './quad-mesh.js';

/** Draws a batch in one call. One-tick elements arrive as records, and lasting ones as commands. */
export function createLineBatchProxy(context: ProxyContext, description: LineBatchDescription): RenderProxy {
  const { heap, renderer } = context;
  const { kind, depth, material, slots = 0 } = description;
  const elements = new RecordTexture(renderer, 'uvec2');
  const styles = slots ? elements : new RecordTexture(renderer, 'uvec2');
  const elementBytes = (ELEMENT_WORDS[kind] + (slots && STYLE.stride)) * 4;
  elements.reserve(slots * elementBytes);
  const uniforms = {
    lineElements: { value: elements.texture },
    lineStyles: { value: styles.texture },
    lineKind: { value: kind },
    lineTexels: { value: elementBytes / 8 },
    lineStyleCount: { value: 0 },
    eyeCoarse: { value: new Vector3() },
    eyeFine: { value: new Vector3() },
    viewportPixels: { value: new Vector2() },
    pixelRatio: { value: 1 },
  };
  const order = RENDER_ORDER[depth][kind >= KIND.solid ? 'triangles' : 'lines'];
  const quads = createQuadMesh(context, order, { material, factory: LINE_FACTORY, uniforms });

  quads.binding.onBeforeDraw = (camera) => {
    // The eye goes as two floats, so that it cancels a far origin exactly.
    const eye = quads.mesh.worldToLocal(uniforms.eyeFine.value.setFromMatrixPosition(camera.matrixWorld));
    eye.sub(uniforms.eyeCoarse.value.set(Math.fround(eye.x), Math.fround(eye.y), Math.fround(eye.z)));
    readViewportSize(renderer, camera, uniforms.viewportPixels.value);
    uniforms.pixelRatio.value = renderer.getPixelRatio();
  };

  return {
    records({ channel, pointer, bytes }) {
      const isStyles = channel === TICK_CHANNEL.styles;
      const kept = (isStyles ? styles : elements).uploadWhatFits(heap, pointer, bytes, context.report);
      if (isStyles) uniforms.lineStyleCount.value = kept / 4 / STYLE.stride;
      else quads.show(Math.floor(kept / elementBytes));
    },
    command(_opcode, pointer, bytes) {
      const headerBytes = WRITE_LINES.stride * 4;
      const first = heap.u32[pointer / 4 + WRITE_LINES.first];
      elements.write(heap, pointer + headerBytes, bytes - headerBytes, first * elementBytes);
      quads.show(heap.u32[pointer / 4 + WRITE_LINES.slotsInUse]);
    },
    dispose() {
      for (const part of [quads, elements, styles]) part.dispose();
    },
  };
}
