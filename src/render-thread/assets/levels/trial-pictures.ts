import type { ModelData, ModelPart } from '../../../shared/assets/model-data.js';
import { type ModelPose, poseVertices } from '../../../shared/assets/pose-vertices.js';
import { faceNormal } from './simplifier.js';
import { noise } from './trial-poses.js';

/** Pixels across the model's diameter. */
export const PICTURE_SIZE = 128;
/** Three of colour, and one that is 1 where the model is. */
export const CHANNELS = 4;
const VIEW_COUNT = 9;
/** Parts are drawn until they add up to this, which bounds the time for a model that repeats its meshes. */
const MAX_INDICES = 3 * 2_000_000;
/** Cycles for each unit of u and v, by channel. A step of an eighth, as in a palette, changes the colour clearly. */
const WAVES = [2, 1, -1, 2, 1.5, -1.5];
const LIGHT = [0.48, 0.6, 0.64];

/** Small pictures of a model from all round, at rest and in its trial poses, in colours that stand for any material. */
export class TrialPictures {
  /** Of the model at rest. */
  readonly diameter: number;
  private readonly parts: ModelPart[];
  private readonly poses: (ModelPose | undefined)[];
  private readonly centres: number[][];

  constructor(data: ModelData, poses: readonly ModelPose[]) {
    let room = MAX_INDICES;
    this.parts = data.lods[0].parts.filter(({ primitive }) => {
      const { mode, index } = data.primitives[primitive];
      if (mode !== 'triangles' || index.length > room) return false;
      room -= index.length;
      return true;
    });
    this.poses = [undefined, ...poses];
    const boxes = this.poses.map((pose) => {
      const box = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
      for (const part of this.parts) {
        const position = new Float32Array(data.primitives[part.primitive].vertexCount * 3);
        poseVertices(data, part, pose, { position });
        for (let at = 0; at < position.length; at++) {
          box[at % 3] = Math.min(box[at % 3], position[at]);
          box[(at % 3) + 3] = Math.max(box[(at % 3) + 3], position[at]);
        }
      }
      return box;
    });
    this.centres = boxes.map((box) => [0, 1, 2].map((axis) => (box[axis] + box[axis + 3]) / 2));
    this.diameter = Math.hypot(...[0, 1, 2].map((axis) => boxes[0][axis + 3] - boxes[0][axis]));
  }

  /** `data` is the model or one of its levels. The pictures lie below one another. */
  draw(data: ModelData): Float32Array {
    const pixels = new Float32Array(VIEW_COUNT * PICTURE_SIZE ** 2 * CHANNELS);
    const depths = new Float32Array(VIEW_COUNT * PICTURE_SIZE ** 2).fill(-Infinity);
    for (const [number, pose] of this.poses.entries()) {
      for (const part of this.parts) {
        const { vertexCount, attributes, index } = data.primitives[part.primitive];
        const position = new Float32Array(vertexCount * 3);
        const normal = attributes.normal && new Float32Array(vertexCount * 3);
        poseVertices(data, part, pose, { position, normal });
        for (let view = number; view < VIEW_COUNT; view += this.poses.length) {
          const mesh = {
            position: turn(position, view, this.centres[number], PICTURE_SIZE / this.diameter, PICTURE_SIZE / 2),
            normal: normal && turn(normal, view, [0, 0, 0], 1, 0),
            uv: attributes.uv,
            color: attributes.color,
            phases: [0, 1, 2].map((channel) => noise(part.material + channel / 3)),
          };
          for (let first = 0; first < index.length; first += 3) {
            drawTriangle(mesh, index[first], index[first + 1], index[first + 2], pixels, depths, view);
          }
        }
      }
    }
    return pixels;
  }
}

/** Takes vectors to the axes of a view. The views lie on a spiral round the sphere. */
function turn(vectors: Float32Array, view: number, centre: number[], scale: number, offset: number): Float32Array {
  const rise = 0.9 - (1.5 * view) / (VIEW_COUNT - 1);
  const level = Math.sqrt(1 - rise * rise);
  const [sin, cos] = [Math.sin(view * 2.4), Math.cos(view * 2.4)];
  const turned = new Float32Array(vectors.length);
  for (let at = 0; at < vectors.length; at += 3) {
    const x = (vectors[at] - centre[0]) * scale;
    const y = (vectors[at + 1] - centre[1]) * scale;
    const z = (vectors[at + 2] - centre[2]) * scale;
    const ahead = x * sin + z * cos;
    turned[at] = x * cos - z * sin + offset;
    turned[at + 1] = y * level - ahead * rise + offset;
    turned[at + 2] = y * rise + ahead * level;
  }
  return turned;
}

type Mesh = { position: Float32Array; phases: number[] } & Record<'normal' | 'uv' | 'color', Float32Array | undefined>;

const facing = [0, 0, 0];
/** The pixel that is being drawn: its triangle's corners, and the weights of the last two. */
const point = new Float64Array(5);

function mix(values: Float32Array, size: number, at: number): number {
  const first = values[point[0] * size + at];
  return first + (values[point[1] * size + at] - first) * point[3] + (values[point[2] * size + at] - first) * point[4];
}

/** From either side, since a material may be two-sided. */
function drawTriangle(
  { position: p, normal, uv, color, phases }: Mesh,
  a: number,
  b: number,
  c: number,
  pixels: Float32Array,
  depths: Float32Array,
  view: number,
): void {
  const ax = p[a * 3];
  const ay = p[a * 3 + 1];
  const bx = p[b * 3] - ax;
  const by = p[b * 3 + 1] - ay;
  const cx = p[c * 3] - ax;
  const cy = p[c * 3 + 1] - ay;
  const area = bx * cy - by * cx;
  const left = Math.max(Math.ceil(ax + Math.min(0, bx, cx)), 0);
  const right = Math.min(ax + Math.max(0, bx, cx), PICTURE_SIZE - 1);
  const top = Math.min(ay + Math.max(0, by, cy), PICTURE_SIZE - 1);
  for (let y = Math.max(Math.ceil(ay + Math.min(0, by, cy)), 0); y <= top; y++) {
    for (let x = left; x <= right; x++) {
      const u = ((x - ax) * cy - (y - ay) * cx) / area;
      const v = ((y - ay) * bx - (x - ax) * by) / area;
      if (!(u >= 0 && v >= 0 && u + v <= 1)) continue;
      const pixel = (view * PICTURE_SIZE + y) * PICTURE_SIZE + x;
      point[0] = a;
      point[1] = b;
      point[2] = c;
      point[3] = u;
      point[4] = v;
      if (!(mix(p, 3, 2) > depths[pixel])) continue;
      depths[pixel] = mix(p, 3, 2);
      if (normal) for (let axis = 0; axis < 3; axis++) facing[axis] = mix(normal, 3, axis);
      else faceNormal(p, a, b, c, facing);
      const length = Math.sqrt(facing[0] ** 2 + facing[1] ** 2 + facing[2] ** 2) * Math.sign(area) || 1;
      const shade = 0.55 + (0.45 * (facing[0] * LIGHT[0] + facing[1] * LIGHT[1] + facing[2] * LIGHT[2])) / length;
      const across = uv ? mix(uv, 2, 0) : 0;
      const down = uv ? mix(uv, 2, 1) : 0;
      for (let channel = 0; channel < 3; channel++) {
        const wave = phases[channel] + across * WAVES[channel * 2] + down * WAVES[channel * 2 + 1];
        const albedo = 0.45 + Math.abs(wave - Math.floor(wave) - 0.5);
        pixels[pixel * CHANNELS + channel] = shade * albedo * (color ? mix(color, 4, channel) : 1);
      }
      pixels[pixel * CHANNELS + 3] = 1;
    }
  }
}
