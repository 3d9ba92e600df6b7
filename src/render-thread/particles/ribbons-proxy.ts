import type { SurfaceDescription } from '../../shared/particles/emitter-batch.js';
import { RIBBON_POINT } from '../../shared/particles/ribbons.js';
import type { ProxyContext } from '../core/proxy.js';
import type { VertexFactory } from '../materials/index.js';
import { PARTICLE_TEXTURE_GLSL } from './particle-texture.js';
import { keepInOrder } from './quad-layers.js';
import { QuadsProxy, quadRecordGlsl } from './quads-proxy.js';
import type { RecordSource } from './record-source.js';

/** A quad from each point to the next. Both quads at a point work out the same edge, so they meet with no gap. */
export const ribbonFactory = (source?: RecordSource): VertexFactory => ({
  name: 'ribbon',
  shouldCache: (_material, pass) => pass === 'color',
  normals: true,
  vertex: /* glsl */ `
${quadRecordGlsl(source)}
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
  int record = recordAt(quadIndex()) + int(corner.x);
  Point point = fetchPoint(record);
  uvec2 alongAndStrip = fetchWords(record, ${RIBBON_POINT.along});
  bool hasBefore, hasAfter;
  vec3 before = neighbourOf(point, alongAndStrip.y, record - 1, hasBefore);
  vec3 after = neighbourOf(point, alongAndStrip.y, record + 1, hasAfter);
  vec3 toEye = toEyeFrom(point.position);
  vec3 tangent = unitOr(after - point.position, vec3(0)) + unitOr(point.position - before, vec3(0));
  vec3 side = unitOr(cross(toEye, tangent), vec3(0));
  bool drawn = (corner.x == 0.0 ? hasAfter : hasBefore)${source ? ' && alongAndStrip.y != 0xffffffffu' : ''};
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
});

/** Draws ribbons and trails. */
export class RibbonsProxy extends QuadsProxy {
  constructor(context: ProxyContext, description: SurfaceDescription, source?: RecordSource) {
    const uniforms = { pointCount: { value: 0 } };
    super(context, { ...description, recordWords: RIBBON_POINT.stride }, ribbonFactory(source), uniforms, source, 1);
    if (!source) keepInOrder(context, this);
  }

  protected override setCount(count: number): void {
    super.setCount(count);
    this.factoryUniforms.pointCount.value = count;
  }
}
