import { CONSTANT_COLOR } from '../backend/shaders/early-output.js';
import type { VertexFactory } from '../materials/index.js';
import { PARTICLE_TEXTURE_GLSL } from './particle-texture.js';
import { quadRecordGlsl } from './quads-proxy.js';
import type { RecordSource } from './record-source.js';

/** What one kind of point sprite adds. Its `vertex` sees `point`, `center` and `pixels`, and sets `side` and `isDrawn`. */
export interface PointShape {
  /** Larger sprites are bound by fill, and are drawn as quads. */
  maxPixels: number;
  varyings: string;
  vertex: string;
  /** Statements for once the point's own centre, `placed`, is known. */
  placed: string;
  fragment: string;
}

/** A disc looks the same however it is turned. */
export const DISC: PointShape = {
  maxPixels: 64,
  varyings: 'varying vec3 vDisc;',
  vertex: /* glsl */ `
  vDisc = vec3(center, 2.0 / pixels);
  // A pixel is shaded at its centre, so a disc that holds none shows nothing.
  isDrawn = length(fract(center) - 0.5) * 2.0 < pixels;
  // A point is at least a pixel wide, and so covers more samples than the quad would.
  float share = multisampled && pixels < 1.0 ? pixels * (1.1 - 0.1 * pixels) : 1.0;
  tlTint *= vec4(vec3(premultiplied ? share * share : 1.0), share * share);`,
  placed: '',
  fragment: /* glsl */ `${CONSTANT_COLOR}
void coverFragment(inout vec4 color) { fadeToEdge(color, distance(gl_FragCoord.xy, vDisc.xy) * vDisc.z); }`,
};

/**
 * A billboard as one point: a quarter of the vertices, and half the primitives. The point only covers the sprite, whose
 * shape comes from `gl_FragCoord`, so it does not matter how a GPU rounds, clamps or clips points.
 */
export const pointSpriteFactory = (shape: PointShape, source?: RecordSource): VertexFactory => ({
  name: 'sprite',
  shouldCache: (_material, pass) => pass === 'color',
  projects: true,
  vertex: /* glsl */ `
${quadRecordGlsl(source)}${shape.varyings}
// Its centre and half its size, in pixels of the target.
uniform vec4 pointViewport;
uniform float pixelsAtUnitW;
uniform bool multisampled;
uniform bool premultiplied;
Point point;

void fetchVertex(inout Vertex vertex) {
  point = fetchPoint(recordAt(gl_VertexID));
  vertex.position = point.position;
  vertex.particleColor = point.color;
}

vec4 projectVertex(vec4 viewPosition) {
  vec4 clip = projectionMatrix * viewPosition;
  vec2 offset = clip.xy / clip.w * pointViewport.zw, center = pointViewport.xy + offset;
  float pixels = point.size * pixelsAtUnitW / clip.w, side = pixels;
  bool isDrawn = true;
  ${shape.vertex}
  gl_PointSize = max(side, 1.0);
  if (!(isDrawn && pixels > 1e-4 && all(lessThan(abs(offset), pointViewport.zw + side * 0.5)))) return vec4(0, 0, 2, 1);
  // GPUs drop a point whose centre is outside the viewport, or draw it past the edge. So it is moved wholly inside.
  vec2 room = pointViewport.zw - gl_PointSize * 0.5, inside = clamp(offset, -room, room), placed = pointViewport.xy + inside;
  ${shape.placed}
  return vec4(inside / pointViewport.zw * clip.w, clip.zw);
}`,
  fragment: `${PARTICLE_TEXTURE_GLSL}${shape.varyings}\n${shape.fragment}`,
});
