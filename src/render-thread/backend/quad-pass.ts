import { type Blending, DoubleSide, Material, type Texture, Vector4, type WebGLRenderer } from 'three';
import { TwinloopError } from '../../shared/errors.js';
import type { Bounds } from './bounds.js';
import { RECORD_TEXTURE_GLSL, RecordTexture } from './record-texture.js';
import { glOf } from './renderer-access.js';
import { withRoom } from './with-room.js';

const SAMPLERS = ['records', 'source', 'image'];
const QUAD_VERTICES = 6;
const CLEAR = new Float32Array(4);
const scissor = new Vector4();

const PRELUDE = /* glsl */ `#version 300 es
precision highp float;
precision highp int;
vec3 toLinear(vec3 c) { return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c)); }
vec3 toSrgb(vec3 c) { return mix(c * 12.92, 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c)); }
`;

export interface QuadShader {
  /** Floats in a record. The first four are the left, top, right and bottom of the texels that it covers. */
  stride: number;
  /** Defines `void fetch()`, which may call `field(offset)`. */
  vertex: string;
  /** May read the samplers `source` and `image`. */
  fragment: string;
  blending: Blending;
  /** How many programs to make of it. `fragment` tells them apart by the constant `VARIANT`. */
  variants?: number;
}

/**
 * Draws rectangles of texels into the bound framebuffer. It avoids `renderer.render`, which would bring in a host's
 * XR camera, clipping planes, clearing and statistics. It uses `renderer.state`, so that three's cache stays true.
 */
export class QuadPass {
  /** The records so far. It is replaced when it grows. */
  values = new Float32Array(0);
  count = 0;
  private readonly gl: WebGL2RenderingContext;
  private readonly programs: { program: WebGLProgram; targetSize: WebGLUniformLocation | null }[];
  private readonly targetSize = new Float32Array(2);
  private readonly records: RecordTexture;
  private readonly drawState = new Material();

  constructor(
    private readonly renderer: WebGLRenderer,
    private readonly shader: QuadShader,
  ) {
    const gl = glOf(renderer);
    this.gl = gl;
    this.programs = Array.from({ length: shader.variants ?? 1 }, (_, variant) => {
      const program = link(gl, shader, variant);
      renderer.state.useProgram(program);
      for (const [unit, name] of SAMPLERS.entries()) gl.uniform1i(gl.getUniformLocation(program, name), unit);
      return { program, targetSize: gl.getUniformLocation(program, 'targetSize') };
    });
    this.records = new RecordTexture(renderer, 'vec4');
    const { blending } = shader;
    Object.assign(this.drawState, { blending, transparent: true, premultipliedAlpha: true, depthTest: false });
    this.drawState.side = DoubleSide;
  }

  /** Returns the offset of a new record in `values`, which holds what an earlier one left. */
  add(): number {
    const { stride } = this.shader;
    if ((this.count + 1) * stride > this.values.length) {
      const grown = new Float32Array((this.count * 2 + 64) * stride);
      grown.set(this.values);
      this.values = grown;
    }
    return this.count++ * stride;
  }

  /** Uploads the records, and starts a new list. Then `draw` may be called. */
  begin(source: Texture): void {
    const { state } = this.renderer;
    this.records.upload({ f32: this.values }, 0, this.count * this.shader.stride * 4);
    this.values = withRoom(this.values, this.count * this.shader.stride);
    this.count = 0;
    state.setMaterial(this.drawState, false, 0);
    state.setScissorTest(false);
    this.bind('records', this.records.texture);
    this.bind('source', source);
    this.bind('image', source);
  }

  setTargetSize(width: number, height: number): void {
    this.targetSize[0] = width;
    this.targetSize[1] = height;
  }

  bind(sampler: 'records' | 'source' | 'image', texture: Texture): void {
    const { gl, renderer } = this;
    const { __webglTexture } = renderer.properties.get(texture) as { __webglTexture: WebGLTexture };
    const handle = 'sourceTexture' in texture ? (texture.sourceTexture as WebGLTexture) : __webglTexture;
    (renderer.state.bindTexture as BindToUnit)(gl.TEXTURE_2D, handle, gl.TEXTURE0 + SAMPLERS.indexOf(sampler));
  }

  /** Clears a part of the bound framebuffer, and keeps later draws inside that. */
  clear({ left, top, right, bottom }: Bounds, color = CLEAR as Float32Array): void {
    const { state } = this.renderer;
    state.scissor(scissor.set(left, top, right - left, bottom - top));
    state.setScissorTest(true);
    this.gl.clearBufferfv(this.gl.COLOR, 0, color);
  }

  draw(first: number, end: number, variant = 0): void {
    const { gl } = this;
    if (end === first) return;
    const { program, targetSize } = this.programs[variant];
    this.renderer.state.useProgram(program);
    gl.uniform2fv(targetSize, this.targetSize);
    gl.drawArrays(gl.TRIANGLES, first * QUAD_VERTICES, (end - first) * QUAD_VERTICES);
    this.renderer.info.update((end - first) * QUAD_VERTICES, gl.TRIANGLES, 1);
  }

  dispose(): void {
    this.records.dispose();
    for (const { program } of this.programs) this.gl.deleteProgram(program);
  }
}

/** three's declarations lack the third argument. */
type BindToUnit = (type: number, texture: WebGLTexture, unit: number) => void;

function link(gl: WebGL2RenderingContext, { stride, vertex, fragment }: QuadShader, variant: number): WebGLProgram {
  const main = /* glsl */ `${RECORD_TEXTURE_GLSL}
uniform highp sampler2D records;
uniform vec2 targetSize;
vec4 field(int offset) { return texelFetch(records, texelOf((gl_VertexID / 6 * ${stride} + offset) / 4), 0); }
${vertex}
void main() {
  fetch();
  int corner = gl_VertexID % 6;
  corner = corner < 3 ? corner : corner - 2;
  vec4 cover = field(0);
  vec2 texel = vec2((corner & 1) == 0 ? cover.x : cover.z, corner < 2 ? cover.y : cover.w);
  gl_Position = vec4(texel / targetSize * 2.0 - 1.0, 0.0, 1.0);
}`;
  const program = gl.createProgram();
  const stages = [
    [gl.VERTEX_SHADER, main],
    [
      gl.FRAGMENT_SHADER,
      `#define VARIANT ${variant}\nuniform highp sampler2D source, image;\nout vec4 painted;\n${fragment}`,
    ],
  ] as const;
  for (const [type, code] of stages) {
    const stage = gl.createShader(type) as WebGLShader;
    gl.shaderSource(stage, PRELUDE + code);
    gl.compileShader(stage);
    gl.attachShader(program, stage);
    gl.deleteShader(stage);
  }
  gl.linkProgram(program);
  if (gl.getProgramParameter(program, gl.LINK_STATUS) || gl.isContextLost()) return program;
  const logs = gl.getAttachedShaders(program)?.map((stage) => gl.getShaderInfoLog(stage));
  throw new TwinloopError(
    'SHADER_FAILED',
    `the panel painter did not compile: ${gl.getProgramInfoLog(program)} ${logs}`,
  );
}
