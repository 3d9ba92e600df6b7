import { BufferGeometry, type Camera, Group, Matrix4, Mesh, RawShaderMaterial, type Texture, Vector4 } from 'three';
import { ORIGIN_GRID } from '../../../shared/particles/emitter-batch.js';
import { handleOf, type RangeProgram } from '../../backend/range-program.js';
import { SceneDepth } from '../../backend/scene-depth.js';
import type { ProxyContext } from '../../core/proxy.js';

/** The order of the group that holds the probe. Solid particles that collide with depth come after it. */
export const PROBE_ORDER = 2 ** 30;

/**
 * Declares `sceneHit`. It takes the bits of a move's two ends, of the origin that they count from, and of a thickness.
 * It gives the normal of the surface in the way and the start's height above it, or zeros.
 */
export const SCENE_HIT_GLSL = /* glsl */ `
uniform sampler2D sceneDepth;
uniform mat4 toView, fromView, projection;
uniform vec4 viewport, anchor;
// 1 for a reversed buffer, and for a logarithmic one the exponent at the far plane.
uniform vec2 encoding;

vec3 surfaceAt(ivec2 pixel) {
  pixel = clamp(pixel, ivec2(viewport.xy), ivec2(viewport.xy + viewport.zw) - 1);
  float depth = texelFetch(sceneDepth, pixel, 0).r;
  if (depth == 1.0 - encoding.x) return vec3(0, 0, -1e15);
  float clip = encoding.x > 0.0 ? depth : depth * 2.0 - 1.0;
  float z = encoding.y > 0.0
    ? 1.0 - exp2(depth * encoding.y)
    : (projection[3].z - clip * projection[3].w) / (clip * projection[2].w - projection[2].z);
  vec2 onScreen = (vec2(pixel) + 0.5 - viewport.xy) / viewport.zw * 2.0 - 1.0;
  vec2 scaled = onScreen * (projection[2].w * z + projection[3].w) - projection[2].xy * z - projection[3].xy;
  return vec3(scaled / vec2(projection[0].x, projection[1].y), z);
}

// Toward the neighbour that is likelier to lie on the same surface.
vec3 tangentAt(ivec2 pixel, ivec2 step, vec3 middle) {
  vec3 ahead = surfaceAt(pixel + step) - middle;
  vec3 behind = middle - surfaceAt(pixel - step);
  return behind == vec3(0) || (ahead != vec3(0) && abs(ahead.z) < abs(behind.z)) ? ahead : behind;
}

uvec4 sceneHit(uint x0, uint y0, uint z0, uint x1, uint y1, uint z1, uint x, uint y, uint z, uint thickness) {
  vec3 shift = uintBitsToFloat(uvec3(x, y, z)) - anchor.xyz;
  vec3 from = uintBitsToFloat(uvec3(x0, y0, z0)) + shift;
  vec3 to = uintBitsToFloat(uvec3(x1, y1, z1)) + shift;
  vec4 clip = projection * (toView * vec4(to, 1));
  if (viewport.z == 0.0 || !(max(abs(clip.x), abs(clip.y)) < clip.w)) return uvec4(0);
  ivec2 pixel = ivec2(viewport.xy + (clip.xy / clip.w * 0.5 + 0.5) * viewport.zw);
  vec3 seen = surfaceAt(pixel);
  vec3 surface = (fromView * vec4(seen, 1)).xyz;
  float margin = uintBitsToFloat(thickness);
  if (distance(surface, to) > (distance(from, to) + margin) * 16.0) return uvec4(0);
  vec3 facing = cross(tangentAt(pixel, ivec2(1, 0), seen), tangentAt(pixel, ivec2(0, 1), seen));
  vec3 normal = normalize(facing * mat3(toView)) * sign(projection[0].x * projection[1].y);
  float before = dot(from - surface, normal);
  float after = dot(to - surface, normal);
  // One that comes through from behind, as rain does through a ceiling, hits the back.
  if (before < -1e-3 && after >= 0.0) return floatBitsToUint(vec4(-normal, -before));
  return after < min(before, 0.0) && before > -margin ? floatBitsToUint(vec4(normal, before)) : uvec4(0);
}`;

const NO_VIEWPORT = /* @__PURE__ */ new Vector4(0, 0, 0, 0);

/** Keeps the depth of the solid things that the camera last drew, and how it saw them. */
export class DepthProbe {
  private readonly depth: SceneDepth;
  private readonly group = new Group();
  /** It draws nothing. It is there to be told when the last solid thing has been drawn. */
  private readonly marker = new Mesh(
    new BufferGeometry(),
    new RawShaderMaterial({ vertexShader: 'void main() { gl_Position = vec4(0); }', fragmentShader: 'void main() {}' }),
  );
  private texture: Texture | null = null;
  private readonly toView = new Matrix4();
  private readonly fromView = new Matrix4();
  private readonly projection = new Matrix4();
  private readonly viewport = new Vector4();
  private readonly anchor = new Vector4();
  private reversed = 0;
  private farExponent = 0;

  constructor(private readonly context: ProxyContext) {
    const { group, marker } = this;
    this.depth = new SceneDepth(context.renderer);
    marker.frustumCulled = marker.material.colorWrite = marker.material.depthWrite = false;
    marker.geometry.setDrawRange(0, 0);
    marker.onBeforeRender = (_renderer, _scene, camera) => this.capture(camera);
    group.renderOrder = PROBE_ORDER;
    context.root.add(group.add(marker));
  }

  get hasDepth(): boolean {
    return handleOf(this.context.renderer, this.texture) !== undefined;
  }

  setUniforms(program: RangeProgram): void {
    program.setTexture('sceneDepth', this.texture ?? undefined);
    program.setMatrix('toView', this.toView);
    program.setMatrix('fromView', this.fromView);
    program.setMatrix('projection', this.projection);
    program.setVector('viewport', this.hasDepth ? this.viewport : NO_VIEWPORT);
    program.setVector('anchor', this.anchor);
    program.setPair('encoding', this.reversed, this.farExponent);
  }

  dispose(): void {
    this.group.removeFromParent();
    this.marker.geometry.dispose();
    this.marker.material.dispose();
    this.depth.dispose();
  }

  private capture(camera: Camera): void {
    const { context, toView, fromView, anchor } = this;
    const { renderer } = context;
    if (camera !== context.camera || context.sideView) return;
    this.texture = this.depth.capture(camera, this.marker);
    renderer.getCurrentViewport(this.viewport);
    this.projection.copy(camera.projectionMatrix);
    // From a point of the origin grid near the camera, so that floats serve far out.
    toView.multiplyMatrices(camera.matrixWorldInverse, context.root.matrixWorld);
    anchor.setFromMatrixPosition(fromView.copy(toView).invert()).divideScalar(ORIGIN_GRID).round();
    anchor.multiplyScalar(ORIGIN_GRID);
    fromView.copy(toView.multiply(fromView.makeTranslation(anchor.x, anchor.y, anchor.z))).invert();
    const isLogarithmic = renderer.capabilities.logarithmicDepthBuffer && this.projection.elements[15] === 0;
    this.reversed = Number(camera.reversedDepth ?? false);
    this.farExponent = isLogarithmic ? Math.log2((camera as Camera & { far: number }).far + 1) : 0;
  }
}

export function createDepthProbe(context: ProxyContext): DepthProbe {
  return new DepthProbe(context);
}
