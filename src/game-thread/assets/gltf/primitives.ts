import { ATTRIBUTE_SIZES, type MorphTarget, type Primitive } from '../../../shared/assets/model-data.js';
import { boxOf } from '../pose.js';
import { finishPrimitive, type PrimitiveSource, sequence, withAlpha } from '../primitive.js';
import type { Accessors } from './accessors.js';
import type { GltfFile } from './gltf-file.js';
import type { GltfMesh, GltfPrimitive } from './gltf-json.js';
import { FLOAT_SEMANTICS } from './gltf-names.js';
import { toInfluences } from './influences.js';
import { TOPOLOGIES, type Topology, TRIANGLE_LIST } from './topologies.js';

const READ_SEMANTICS = /^(POSITION|NORMAL|TANGENT|TEXCOORD_[0-3]|COLOR_0|(JOINTS|WEIGHTS)_\d+)$/;
/** Of four joints and their weights. */
const SKIN_BYTES = 24;
/** A vertex that loses less of its weight than this moves as before, to the eye. */
const UNSEEN_WEIGHT = 0.01;

/** The distinct primitives that a model's parts use, in fixed formats. */
export class Primitives {
  readonly list: Primitive[] = [];
  private readonly indexByKey = new Map<string, number>();
  private readonly derived = new Map<string, unknown>();
  private readonly lastJoints = new Map<unknown, number>();

  constructor(
    private readonly file: GltfFile,
    private readonly accessors: Accessors,
  ) {}

  /** Returns the primitive's index in `list`, or -1 if it has nothing to draw. */
  add(source: GltfPrimitive, mesh: GltfMesh): number {
    const { attributes, indices, mode, targets = [] } = source;
    const colorWeights = targets.map(({ COLOR_0 }, target) =>
      COLOR_0 === undefined ? 0 : (mesh.weights?.[target] ?? 0),
    );
    return this.share(JSON.stringify([attributes, indices, mode, targets, colorWeights]), () =>
      attributes.POSITION === undefined ? undefined : this.read(source, Object(mesh.extras).targetNames, colorWeights),
    );
  }

  /** The same for any primitive, which is made once for each key. */
  share(key: string, create: () => Primitive | undefined): number {
    if (!this.indexByKey.has(key)) {
      this.file.limits.count('primitives', 1);
      const primitive = create();
      this.indexByKey.set(key, primitive?.index.length ? this.list.push(primitive) - 1 : -1);
    }
    return this.indexByKey.get(key) as number;
  }

  /** The highest joint that moves a vertex of a skinned primitive. */
  lastJointOf(primitive: number): number {
    return this.lastJoints.get(this.list[primitive].attributes.skinIndex) as number;
  }

  private read(source: GltfPrimitive, targetNames: unknown, colorWeights: number[]): Primitive {
    const { file, accessors } = this;
    const vertexCount = accessors.countOf(source.attributes.POSITION);
    for (const [semantic, index] of [source.attributes, ...(source.targets ?? [])].flatMap(Object.entries)) {
      const count = READ_SEMANTICS.test(semantic) ? accessors.countOf(index) : vertexCount;
      if (count !== vertexCount)
        throw file.invalid(`a primitive has ${vertexCount} positions and ${count} of ${semantic}`);
    }

    const attributes: Record<string, unknown> = {};
    for (const [name, semantic] of Object.entries(FLOAT_SEMANTICS)) {
      const index = source.attributes[semantic];
      if (index === undefined) continue;
      attributes[name] = accessors.floats(
        index,
        ATTRIBUTE_SIZES[name as 'uv'],
        semantic,
        name === 'position' ? undefined : 0,
      );
    }
    const morphTargets = this.readTargets(source, targetNames, vertexCount);
    Object.assign(attributes, { color: this.readColor(source, colorWeights) }, this.readSkin(source, vertexCount));

    const topology = file.at(TOPOLOGIES, source.mode ?? TRIANGLE_LIST, 'primitive mode');
    const index = this.readIndex(source, topology, vertexCount);
    const position = attributes.position as Float32Array;
    return finishPrimitive({
      mode: topology.mode,
      attributes: attributes as unknown as PrimitiveSource['attributes'],
      index,
      morphTargets,
      box: this.once(`box ${source.attributes.POSITION}`, 0, () => boxOf(position)),
    });
  }

  private readTargets({ attributes, targets = [] }: GltfPrimitive, names: unknown, vertices: number): MorphTarget[] {
    const { file, accessors } = this;
    const morphsNormals = attributes.NORMAL !== undefined && targets.some(({ NORMAL }) => NORMAL !== undefined);
    // Whatever accessors they share, the GPU gets every target of every primitive.
    file.limits.spend(vertices * targets.length * (morphsNormals ? 6 : 3) * Float32Array.BYTES_PER_ELEMENT);
    const offsets = (index: number | undefined, use: string, standIn?: number) =>
      index === undefined
        ? this.once(`zeros ${vertices}`, 0, () => new Float32Array(vertices * 3))
        : accessors.floats(index, 3, use, standIn);
    return targets.map((target, index) => {
      if (target.COLOR_0 !== undefined) file.leaveOut("morphs of colours beyond their mesh's own weights");
      if (Object.keys(target).some((semantic) => semantic.startsWith('TEXCOORD_'))) file.leaveOut('morphs of UVs');
      const name = String(Object(names)[index] ?? index);
      // The renderer is sent a copy for each primitive.
      file.limits.spend(name.length * Uint16Array.BYTES_PER_ELEMENT);
      return {
        name,
        position: offsets(target.POSITION, "a morph target's POSITION"),
        normal: morphsNormals ? offsets(target.NORMAL, "a morph target's NORMAL", 0) : undefined,
      };
    });
  }

  /** RGBA, with the morph targets applied at `weights`. */
  private readColor({ attributes, targets = [] }: GltfPrimitive, weights: number[]): Float32Array | undefined {
    const { file, accessors } = this;
    const { COLOR_0 } = attributes;
    if (COLOR_0 === undefined) return undefined;
    const sizeOf = (index: number) => (accessors.sizeOf(index) === 4 ? 4 : 3);
    const stored = accessors.floats(COLOR_0, sizeOf(COLOR_0), 'COLOR_0', 1);
    const bytes = accessors.countOf(COLOR_0) * 4 * Float32Array.BYTES_PER_ELEMENT;
    const color = sizeOf(COLOR_0) === 4 ? stored : this.once(`color ${COLOR_0}`, bytes, () => withAlpha(stored));
    if (!weights.some(Boolean)) return color;
    file.limits.spend(bytes);
    const morphed = color.slice();
    for (const [target, weight] of weights.entries()) {
      if (!weight) continue;
      const size = sizeOf(targets[target].COLOR_0);
      const offsets = accessors.floats(targets[target].COLOR_0, size, "a morph target's COLOR_0", 0);
      for (let at = 0; at < offsets.length; at++)
        morphed[Math.floor(at / size) * 4 + (at % size)] += offsets[at] * weight;
    }
    return morphed;
  }

  private readSkin({ attributes }: GltfPrimitive, vertices: number) {
    const { file, accessors } = this;
    const pairs: number[][] = [];
    for (let set = 0; `JOINTS_${set}` in attributes && `WEIGHTS_${set}` in attributes; set++) {
      pairs.push([attributes[`JOINTS_${set}`], attributes[`WEIGHTS_${set}`]]);
    }
    if (pairs.length === 0) return undefined;
    file.limits.check('influences', pairs.length * 4);
    return this.once(`skin ${pairs}`, vertices * SKIN_BYTES * pairs.length, () => {
      const { lastJoint, lostShare, ...influences } = toInfluences(
        pairs.map(([joints, weights], set) => ({
          joints: accessors.raw(joints, 4, `JOINTS_${set}`),
          weights: accessors.floats(weights, 4, `WEIGHTS_${set}`, 0),
        })),
      );
      if (lostShare > UNSEEN_WEIGHT) file.leaveOut("joints past a vertex's strongest four");
      this.lastJoints.set(influences.skinIndex, lastJoint);
      return influences;
    });
  }

  private readIndex({ indices }: GltfPrimitive, { corners, count, pick }: Topology, vertices: number): Uint32Array {
    const length = indices === undefined ? vertices : this.accessors.countOf(indices);
    const shapes = Math.max(count(length), 0);
    // Many primitives can share one accessor, and each gets an index of its own.
    this.file.limits.spend(shapes * corners * Uint32Array.BYTES_PER_ELEMENT);
    const stored = indices === undefined ? sequence(vertices) : this.accessors.raw(indices, 1, 'an index');
    const index = new Uint32Array(shapes * corners);
    for (let shape = 0, at = 0; shape < shapes; shape++) {
      for (let corner = 0; corner < corners; corner++, at++) {
        index[at] = stored[pick(shape, corner) % stored.length];
        if (index[at] >= vertices)
          throw this.file.invalid(`a primitive of ${vertices} vertices uses vertex ${index[at]}`);
      }
    }
    return index;
  }

  private once<Value>(key: string, bytes: number, create: () => Value): Value {
    if (!this.derived.has(key)) {
      this.file.limits.spend(bytes);
      this.derived.set(key, create());
    }
    return this.derived.get(key) as Value;
  }
}
