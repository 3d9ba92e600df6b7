import type { Texture } from 'three';
import type { ModelData, ModelPart } from '../../shared/assets/model-data.js';
import { roundUp } from '../../shared/layout.js';
import { PAGE_VERTICES, type PaintedPart, paintLayoutOf } from '../../shared/paint/paint-layout.js';
import { RECORD_TEXTURE_GLSL } from '../backend/record-texture.js';
import type { PaintProxy } from './paint-proxy.js';

/**
 * Declares `applyPaint(vertex, copy)`, where `copy` counts the parts of the draw. Painted and unpainted meshes share
 * this code and differ only in uniforms, so a first stroke compiles nothing.
 */
export const PAINT_GLSL = /* glsl */ `
${RECORD_TEXTURE_GLSL}
uniform highp sampler2D paintTexels;
// The first part's first colour, the colours from one part to the next (0 with no paint), and the table of places.
uniform ivec3 paintOffsets;

void applyPaint(inout Vertex vertex, int copy) {
  if (paintOffsets.y == 0) return;
  int place = int(texelFetch(paintTexels, texelOf(paintOffsets.z + (gl_VertexID >> 2)), 0)[gl_VertexID & 3]);
  vertex.color = texelFetch(paintTexels, texelOf(paintOffsets.x + copy * paintOffsets.y + place), 0);
}
`;

export interface PaintUniforms {
  paintTexels: { value: Texture | null };
  paintOffsets: { value: number[] };
}

const NO_PAINT: PaintUniforms = { paintTexels: { value: null }, paintOffsets: { value: [0, 0, 0] } };

/** The uniforms of `PAINT_GLSL` for the draw that starts with `part`. */
export function paintUniforms(
  paint: PaintProxy | undefined,
  model: ModelData,
  lod: number,
  part: ModelPart,
): PaintUniforms {
  if (!paint) return NO_PAINT;
  const painted = paintLayoutOf(model).lods[lod].byPart.get(part) as PaintedPart;
  return {
    paintTexels: { value: paint.texels.texture },
    paintOffsets: { value: [painted.firstColor, roundUp(painted.vertexCount, PAGE_VERTICES), painted.firstPlace] },
  };
}
