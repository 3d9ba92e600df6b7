import type { GLTF } from '@gltf-transform/core';
import { Matrix4 } from 'three';
import type { ModelLod, ModelPart, ModelSkin } from '../../../shared/assets/model-data.js';
import { TwinloopError } from '../../../shared/errors.js';
import { defaultScreenSize, MAX_LODS } from '../lod.js';
import type { Accessors } from './accessors.js';
import type { GltfFile } from './gltf-file.js';
import { checkPieces, coarserNodes, type Hierarchy } from './hierarchy.js';
import type { Materials } from './materials.js';
import type { Primitives } from './primitives.js';

export interface PartSources {
  file: GltfFile;
  hierarchy: Hierarchy;
  primitives: Primitives;
  materials: Materials;
  skins: ModelSkin[];
}

export function readSkins(file: GltfFile, accessors: Accessors, { sorted }: Hierarchy): ModelSkin[] {
  return (file.json.skins ?? []).map(({ joints, inverseBindMatrices: stored }, index) => {
    const inverseBinds =
      stored === undefined
        ? new Float32Array(joints.flatMap(() => new Matrix4().elements))
        : accessors.floats(stored, 16, 'a skin').subarray(0, joints.length * 16);
    if (inverseBinds.length < joints.length * 16) throw file.invalid(`skin ${index} has fewer matrices than joints`);
    return { joints: joints.map((joint) => file.at(sorted, joint, 'node')), inverseBinds };
  });
}

/** What each level of a scene draws, in the order in which three.js would visit it. */
export function readLods(sources: PartSources, scene: string | number | undefined): ModelLod[] {
  const { file } = sources;
  const roots = rootsOf(file, scene);
  const lods: ModelLod[] = [];
  let levels = 1;
  let coverage: unknown[] = [];
  for (let level = 0; level < Math.min(levels, MAX_LODS); level++) {
    const parts: ModelPart[] = [];
    const seen = new Set<number>();
    const pending = roots.toReversed();
    while (pending.length > 0) {
      const finest = pending.pop() as number;
      const node = file.at(file.json.nodes, finest, 'node');
      const choices = [finest, ...coarserNodes(node)];
      if (choices.length > levels) {
        levels = choices.length;
        coverage = Object(Object(node.extras).MSFT_screencoverage);
      }
      const index = choices[Math.min(level, choices.length - 1)];
      if (seen.has(index)) continue;
      seen.add(index);
      addParts(sources, index, parts);
      for (const child of file.json.nodes?.[index].children?.toReversed() ?? []) pending.push(child);
    }
    // The file gives a share of the screen's area.
    const stated = Math.sqrt(Number(coverage[level]));
    const screenSize = Math.min(stated >= 0 ? stated : defaultScreenSize(level), lods.at(-1)?.screenSize ?? Infinity);
    lods.push({ parts, screenSize: level + 1 < Math.min(levels, MAX_LODS) ? screenSize : 0 });
  }
  return lods;
}

function rootsOf(file: GltfFile, wanted: string | number | undefined): number[] {
  const { scenes = [], scene = 0, nodes = [] } = file.json;
  if (wanted !== undefined) {
    const found = typeof wanted === 'number' ? scenes[wanted] : scenes.find(({ name }) => name === wanted);
    if (found) return found.nodes ?? [];
    const known = scenes.map(({ name }, index) => JSON.stringify(name ?? index)).join(', ') || 'none';
    throw new TwinloopError(
      'INVALID_ARGUMENT',
      `${file.name} has no scene ${JSON.stringify(wanted)}. It has ${known}.`,
    );
  }
  if (scenes.length > 0) return file.at(scenes, scene, 'scene').nodes ?? [];
  const below = new Set(nodes.flatMap((node) => [...(node.children ?? []), ...coarserNodes(node)]));
  return [...nodes.keys()].filter((index) => !below.has(index));
}

function addParts({ file, hierarchy, primitives, materials, skins }: PartSources, index: number, parts: ModelPart[]) {
  const source = file.json.nodes?.[index] as GLTF.INode;
  if (source.mesh === undefined) return;
  const mesh = file.at(file.json.meshes, source.mesh, 'mesh');
  for (const stored of mesh.primitives) {
    const primitive = primitives.add(stored, Object(mesh.extras).targetNames);
    if (primitive < 0) continue;
    const { mode, attributes } = primitives.list[primitive];
    const material = materials.add(stored.material, mode);
    const skin = attributes.skinIndex ? (source.skin ?? -1) : -1;
    if (skin !== -1) {
      const { length } = file.at(skins, skin, 'skin').joints;
      const stray = attributes.skinIndex?.find((joint) => joint >= length);
      if (stray !== undefined) throw file.invalid(`a vertex uses joint ${stray} of skin ${skin}, which has ${length}`);
    }
    checkPieces(file, parts.length + hierarchy.carriers[index].length, 'parts');
    for (const node of hierarchy.carriers[index]) parts.push({ node, primitive, material, skin });
  }
}
