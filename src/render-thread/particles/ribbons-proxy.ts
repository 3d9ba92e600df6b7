import { Mesh } from 'three';
import type { SurfaceDescription } from '../../shared/particles/emitter-batch.js';
import { RIBBON_POINT } from '../../shared/particles/ribbons.js';
import { QUAD_GLSL, QuadGeometry } from '../backend/quad-geometry.js';
import type { ProxyContext } from '../core/proxy.js';
import type { VertexFactory } from '../materials/index.js';
import { BatchProxy } from './batch-proxy.js';
import { PARTICLE_TEXTURE_GLSL, textureUniforms } from './particle-texture.js';
import { POINT_GLSL } from './point-glsl.js';

/** A quad from each point to the next. Both quads at a point work out the same edge, so they meet with no gap. */
export const RIBBON_FACTORY: VertexFactory = {
  name: 'ribbon',
  shouldCache: (_material, pass) => pass === 'color',
  normals: true,
  vertex: /* glsl */ `
${QUAD_GLSL}${POINT_GLSL}
uniform int pointCount;
varying vec2 vRibbonUv;

// Where the neighbour is, or the point's own place if the strip ends there.
vec3 neighbourOf(Point point, uint strip, int record, out bool joined) {
  Point other = fetchPoint(max(record, 0));
  joined = record >= 0 && record < pointCount && other.emitter == point.emitter
    && fetchWords(record, ${RIBBON_POINT.along}).y == strip;
  return joined ? other.position : point.position;
}

void fetchVertex(inout Vertex vertex) {
  vec2 corner = quadCorner();
  int record = quadIndex() + int(corner.x);
  Point point = fetchPoint(record);
  uvec2 alongAndStrip = fetchWords(record, ${RIBBON_POINT.along});
  bool hasBefore, hasAfter;
  vec3 before = neighbourOf(point, alongAndStrip.y, record - 1, hasBefore);
  vec3 after = neighbourOf(point, alongAndStrip.y, record + 1, hasAfter);
  vec3 toEye = toEyeFrom(point.position);
  vec3 tangent = unitOr(after - point.position, vec3(0)) + unitOr(point.position - before, vec3(0));
  vec3 side = unitOr(cross(toEye, tangent), vec3(0));
  bool drawn = corner.x == 0.0 ? hasAfter : hasBefore;
  vertex.position = drawn ? point.position + side * point.size * (corner.y - 0.5) : vec3(0);
  vertex.normal = normalize(toEye + side * (corner.y - 0.5) * 1.5);
  vertex.uv = vRibbonUv = vec2(uintBitsToFloat(alongAndStrip.x), corner.y);
  vertex.particleColor = point.color;
  vertex.random = randomOf(alongAndStrip.y);
}`,
  fragment: /* glsl */ `
${PARTICLE_TEXTURE_GLSL}
varying vec2 vRibbonUv;
void coverFragment(inout vec4 color) {
  if (textured) color *= texture(particleMap, vRibbonUv);
  fadeToEdge(color, abs(vRibbonUv.y * 2.0 - 1.0));
}`,
};

/** Draws ribbons and trails. */
export class RibbonsProxy extends BatchProxy {
  private readonly quads: QuadGeometry;
  private readonly pointCount = { value: 0 };

  constructor(context: ProxyContext, description: SurfaceDescription) {
    const { material, order } = description;
    super(context, RIBBON_POINT.stride);
    this.quads = new QuadGeometry(context);
    const mesh = new Mesh(this.quads);
    mesh.renderOrder = order;
    const uniforms = { ...textureUniforms(context, description), pointCount: this.pointCount };
    this.addDraw(mesh, { material, factory: RIBBON_FACTORY, uniforms });
  }

  protected setCount(count: number): void {
    this.pointCount.value = count;
    this.quads.setQuadCount(Math.max(count - 1, 0));
  }
}
