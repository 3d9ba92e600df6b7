import type { ModelPart, ModelSkin } from '../../../shared/assets/model-data.js';
import { MEGABYTE } from '../../../shared/heap.js';
import type { Accessors } from './accessors.js';
import type { GltfFile } from './gltf-file.js';
import type { GltfPrimitive } from './gltf-json.js';
import type { Hierarchy } from './hierarchy.js';
import { mergeBytes, mergeInstances, quantize, tint, tintBytes } from './instance-colors.js';
import type { MaterialSlots } from './material-slots.js';
import type { Primitives } from './primitives.js';

/** Instances in more colours than this are merged, which trades memory for draws. */
const MAX_TINTED_DRAWS = 32;
/** The share of `sizeLimit` that the colours of instances may take. Past it they are reduced to a palette. */
const COLOR_SHARE = 1 / 64;

type Placement = Pick<ModelPart, 'node' | 'primitive'>;
type Surface = Pick<ModelPart, 'primitive' | 'material'>;

export interface PartSources {
  file: GltfFile;
  hierarchy: Hierarchy;
  primitives: Primitives;
  slots: MaterialSlots;
  skins: ModelSkin[];
}

export function readSkins(file: GltfFile, accessors: Accessors, { sorted }: Hierarchy): ModelSkin[] {
  return (file.json.skins ?? []).map(({ joints, inverseBindMatrices: stored }, index) => {
    const length = joints.length * 16;
    file.limits.spend(length * Float32Array.BYTES_PER_ELEMENT);
    const inverseBinds =
      stored === undefined
        ? new Float32Array(length).map((_, at) => Number((at % 16) % 5 === 0))
        : accessors.floats(stored, 16, 'an inverse bind matrix').subarray(0, length);
    if (inverseBinds.length < length) throw file.invalid(`skin ${index} has fewer matrices than joints`);
    return { joints: joints.map((joint) => file.at(sorted, joint, 'node')), inverseBinds };
  });
}

/** Makes the parts that show a file's nodes. */
export class Parts {
  private readonly meshes = new Map<number, Surface[]>();
  private readonly colored = new Map<string, Placement[]>();
  private colorBytes = 0;

  constructor(private readonly sources: PartSources) {}

  /** Adds the parts of one of the file's nodes, and returns how many indices they draw. */
  add(index: number, parts: ModelPart[]): number {
    const { file, hierarchy, primitives } = this.sources;
    const source = file.at(file.json.nodes, index, 'node');
    const carriers = hierarchy.carriers[index];
    if (source.mesh === undefined || carriers.length === 0) return 0;
    let indices = 0;
    for (const { primitive, material } of this.surfacesOf(source.mesh)) {
      const { attributes, morphTargets, index: corners } = primitives.list[primitive];
      const skin = attributes.skinIndex ? (source.skin ?? -1) : -1;
      const isRigid = skin === -1 && morphTargets.length === 0;
      file.limits.check('parts', parts.length + carriers.length);
      file.limits.count('allParts', carriers.length);
      if (!isRigid) this.countDeformed(primitive, skin, carriers.length);
      indices += carriers.length * corners.length;
      const colors = hierarchy.colors.get(index);
      const key = `${index} ${primitive}`;
      // Once, though each level of detail may show it.
      if (colors && !this.colored.has(key)) this.colored.set(key, this.placeColored(index, primitive, colors, isRigid));
      const placements = this.colored.get(key) ?? carriers.map((node) => ({ node, primitive }));
      for (const placement of placements)
        parts.push({ node: placement.node, primitive: placement.primitive, material, skin });
    }
    return indices;
  }

  private surfacesOf(index: number): Surface[] {
    const { file, primitives, slots } = this.sources;
    const mesh = file.at(file.json.meshes, index, 'mesh');
    const read = (stored: GltfPrimitive): Surface[] => {
      const primitive = primitives.add(stored, mesh);
      if (primitive < 0) return [];
      return [{ primitive, material: slots.add(stored, primitives.list[primitive].mode) }];
    };
    const surfaces = this.meshes.get(index) ?? mesh.primitives.flatMap(read);
    this.meshes.set(index, surfaces);
    return surfaces;
  }

  /** Each skinned or morphed part is posed and drawn on its own, and a static mesh keeps its posed vertices. */
  private countDeformed(primitive: number, skin: number, copies: number): void {
    const { file, primitives, skins } = this.sources;
    const { vertexCount, morphTargets, attributes } = primitives.list[primitive];
    const floats = [attributes.position, attributes.normal, attributes.tangent];
    file.limits.count('deformed', copies);
    file.limits.count('offsets', copies * vertexCount * morphTargets.length);
    file.limits.spend(copies * floats.reduce((sum, array) => sum + (array?.byteLength ?? 0), 0));
    if (skin === -1) return;
    const { length } = file.at(skins, skin, 'skin').joints;
    const joint = primitives.lastJointOf(primitive);
    if (!(joint < length)) throw file.invalid(`a vertex uses joint ${joint} of skin ${skin}, which has ${length}`);
    file.limits.count('joints', copies * length);
  }

  /** The nodes and primitives that draw a primitive of a node with coloured instances. */
  private placeColored(index: number, primitive: number, colors: Float32Array, isRigid: boolean): Placement[] {
    const { file, hierarchy, primitives } = this.sources;
    const carriers = hierarchy.carriers[index];
    const plain = primitives.list[primitive];
    const colorOf = (all: Float32Array, instance: number) => all.subarray(instance * 4, instance * 4 + 4);
    const colorCount = new Set(carriers.map((_, instance) => String(colorOf(colors, instance)))).size;
    const room = file.download.sizeLimit * MEGABYTE * COLOR_SHARE - this.colorBytes;
    const mergedBytes = carriers.length * mergeBytes(plain);
    if (isRigid && colorCount > MAX_TINTED_DRAWS && mergedBytes <= room) {
      this.colorBytes += mergedBytes;
      const instances = carriers.map((node) => hierarchy.nodes[node]);
      const merged = primitives.share(`${primitive} merged ${index}`, () => mergeInstances(plain, instances, colors));
      return [{ node: hierarchy.sorted[index], primitive: merged }];
    }

    // A part that is not rigid is a draw of its own anyway.
    const maxTints = Math.min(Math.floor(room / tintBytes(plain)), isRigid ? MAX_TINTED_DRAWS : Infinity);
    if (colorCount > maxTints) file.leaveOut('the exact colours of so many instances');
    if (maxTints < 1) return carriers.map((node) => ({ node, primitive }));
    const shown = colorCount > maxTints ? quantize(colors, Math.min(maxTints, MAX_TINTED_DRAWS)) : colors;
    return carriers.map((node, instance) => {
      const color = colorOf(shown, instance);
      const create = () => {
        this.colorBytes += tintBytes(plain);
        return tint(plain, color);
      };
      return { node, primitive: primitives.share(`${primitive} tinted ${color}`, create) };
    });
  }
}
