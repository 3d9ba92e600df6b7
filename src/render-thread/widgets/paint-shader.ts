import { NormalBlending } from 'three';
import { defineLayout } from '../../shared/layout.js';
import { QuadPass } from '../backend/quad-pass.js';
import type { ProxyContext } from '../core/proxy.js';

export const QUAD_KIND = {
  box: 0,
  shadow: 1,
  raster: 2,
  straightImage: 3,
  plainImage: 4,
  premultipliedImage: 5,
  group: 6,
};

/** How many rounded clips can cut one quad. */
export const ROUNDED_CLIPS = 2;

/**
 * One quad, in texels. `shape` and `clips` are edges, as `cover` is, so that interpolation leaves the near edge of a huge
 * box exact. The other fields depend on the kind:
 *
 * | Kind   | `second`                 | `third`                  | `edge`       | `vector`          |
 * |--------|--------------------------|--------------------------|--------------|-------------------|
 * | box    |                          | the border's colour      | border width |                   |
 * | shadow | the shape that casts it  | that shape's radii       | blur         |                   |
 * | raster |                          |                          |              | offset into atlas |
 * | image  | the texture's 2x2 matrix | the texture's offset     |              | uv for each texel |
 */
export const PAINT_QUAD = defineLayout({
  cover: 4,
  shape: 4,
  radii: 4,
  color: 4,
  second: 4,
  third: 4,
  kind: 1,
  edge: 1,
  vector: 2,
  clips: 4 * ROUNDED_CLIPS,
  clipRadii: ROUNDED_CLIPS,
  opacity: 2,
});

const varyings = (direction: string) =>
  `${direction} vec4 shape, radii, color, second, third, style, clip, outerClip;\n${direction} vec2 clipRadii;`;

const VERTEX = /* glsl */ `${varyings('out')}
vec4 toPaint(vec4 linear, float opacity) { return vec4(toSrgb(min(linear.rgb, 1.0)), 1.0) * linear.a * opacity; }

void fetch() {
  shape = field(${PAINT_QUAD.shape});
  radii = field(${PAINT_QUAD.radii});
  second = field(${PAINT_QUAD.second});
  third = field(${PAINT_QUAD.third});
  style = field(${PAINT_QUAD.kind});
  clip = field(${PAINT_QUAD.clips});
  outerClip = field(${PAINT_QUAD.clips + 4});
  vec3 last = field(${PAINT_QUAD.clipRadii}).xyz;
  clipRadii = last.xy;
  color = toPaint(field(${PAINT_QUAD.color}), last.z);
  if (int(style.x) == ${QUAD_KIND.box}) third = toPaint(third, last.z);
}`;

const FRAGMENT = /* glsl */ `${varyings('in')}
/** How far outside a rounded box this texel's centre is. */
float outside(vec4 box, vec4 corners) {
  vec2 before = box.xy - gl_FragCoord.xy, after = gl_FragCoord.xy - box.zw, size = box.zw - box.xy;
  // A middle row or column is as far from both edges, and must not pick its corner by a rounding error.
  bvec2 isFirst = greaterThan(before, after + 0.01);
  vec2 side = isFirst.x ? corners.xw : corners.yz;
  float radius = min(isFirst.y ? side.x : side.y, 0.5 * min(size.x, size.y));
  vec2 beyond = max(before, after) + radius;
  return length(max(beyond, 0.0)) + min(max(beyond.x, beyond.y), 0.0) - radius;
}

float coverage(float distance) { return clamp(0.5 - distance, 0.0, 1.0); }

vec4 imageAt(vec2 uv, vec2 size, float level) {
  // A texture that repeats would mix each edge into the opposite one.
  vec4 texel = textureLod(image, mat2(second) * clamp(uv, 0.5 / size, 1.0 - 0.5 / size) + third.xy, level);
  return int(style.x + 0.5) == ${QUAD_KIND.premultipliedImage} ? texel : vec4(texel.rgb, 1.0) * texel.a;
}

vec4 sampleImage() {
  vec2 uv = 0.5 + (gl_FragCoord.xy - 0.5 * (shape.xy + shape.zw)) * style.zw;
  vec2 size = vec2(textureSize(image, 0));
  vec2 footprint = abs(mat2(second) * style.zw) * size;
  float level = max(floor(log2(max(footprint.x, footprint.y)) + 0.25), 0.0);
  size = max(floor(size / exp2(level)), 1.0);
  if (int(style.x + 0.5) != ${QUAD_KIND.straightImage}) return imageAt(uv, size, level);
  // Filtered by hand, after the multiplication by alpha, so that clear texels lend no colour to their neighbours.
  vec2 first = (floor(uv * size - 0.5) + 0.5) / size, last = first + 1.0 / size, share = (uv - first) * size;
  vec4 lower = mix(imageAt(first, size, level), imageAt(vec2(last.x, first.y), size, level), share.x);
  vec4 upper = mix(imageAt(vec2(first.x, last.y), size, level), imageAt(last, size, level), share.x);
  return mix(lower, upper, share.y);
}

void main() {
  int kind = int(style.x + 0.5);
  float distance = outside(shape, radii);
  if (kind == ${QUAD_KIND.box}) {
    painted = mix(third + color * (1.0 - third.a), color, coverage(distance + style.y)) * coverage(distance);
  } else if (kind == ${QUAD_KIND.shadow}) {
    painted = color * (1.0 - smoothstep(-style.y, style.y, distance)) * (1.0 - coverage(outside(second, third)));
  } else if (kind == ${QUAD_KIND.raster} || VARIANT == 0) {
    painted = texelFetch(source, ivec2(gl_FragCoord.xy + style.zw), 0) * color.a;
  } else if (kind == ${QUAD_KIND.group}) {
    painted = texelFetch(image, ivec2(gl_FragCoord.xy), 0) * color.a;
  } else {
    vec4 texel = sampleImage();
    painted = vec4(toSrgb(clamp(texel.rgb / max(texel.a, 1e-4), 0.0, 1.0)), 1.0) * texel.a * color * coverage(distance);
  }
  if (clipRadii.x > 0.0) painted *= coverage(outside(clip, clipRadii.xxxx));
  if (clipRadii.y > 0.0) painted *= coverage(outside(outerClip, clipRadii.yyyy));
}`;

/**
 * Blends premultiplied sRGB values, as a browser does, so that colours and the weight of text are those of CSS.
 * Only the second variant draws images and groups, which are most of the code.
 */
export function createPaintPass({ renderer }: ProxyContext): QuadPass {
  const shader = {
    stride: PAINT_QUAD.stride,
    vertex: VERTEX,
    fragment: FRAGMENT,
    blending: NormalBlending,
    variants: 2,
  };
  return new QuadPass(renderer, shader);
}
