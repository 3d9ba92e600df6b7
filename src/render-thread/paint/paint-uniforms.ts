import { roundUp } from '../../shared/layout.js';
import type { BatchDescription } from '../../shared/meshes/mesh-records.js';
import { PAGE_VERTICES, type PaintedPart, paintLayoutOf } from '../../shared/paint/paint-layout.js';
import { findModel } from '../assets/drawn-model.js';
import type { DrawGroup } from '../copies/poser.js';
import type { ProxyContext } from '../core/proxy.js';
import type { PaintProxy } from './paint-proxy.js';

/**
 * Declares `applyPaint(vertex)`, for the `fetchCopy` of a copy factory. Painted and unpainted meshes share
 * this code and differ only in uniforms, so a first stroke compiles nothing.
 */
export const PAINT_GLSL = /* glsl */ `
uniform highp sampler2D paintTexels;
// The first part's first colour, the colours from one part to the next (0 with no paint), and the table of places.
uniform ivec3 paintOffsets;

void applyPaint(inout Vertex vertex) {
  if (paintOffsets.y == 0) return;
  int place = int(texelFetch(paintTexels, texelOf(paintOffsets.z + (gl_VertexID >> 2)), 0)[gl_VertexID & 3]);
  vertex.color = texelFetch(paintTexels, texelOf(paintOffsets.x + drawnPart() * paintOffsets.y + place), 0);
}
`;

const NO_PAINT = { paintTexels: { value: null }, paintOffsets: { value: [0, 0, 0] } };

/** The uniforms of `PAINT_GLSL` for one group's draws. */
export function paintUniforms(context: ProxyContext, { model, paint }: BatchDescription, group: DrawGroup) {
  const proxy = paint === undefined ? undefined : context.find<PaintProxy>(paint);
  if (!proxy) return NO_PAINT;
  const { byPart } = paintLayoutOf(findModel(context, model).data).lods[group.lod];
  const { firstColor, vertexCount, firstPlace } = byPart.get(group.firstPart) as PaintedPart;
  return {
    paintTexels: { value: proxy.texels.texture },
    paintOffsets: { value: [firstColor, roundUp(vertexCount, PAGE_VERTICES), firstPlace] },
  };
}
