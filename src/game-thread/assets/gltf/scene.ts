import { checkChoice, checkNumber, listNames, NOT_NEGATIVE, POSITIVE, show } from '../../../shared/check.js';
import { TwinloopError } from '../../../shared/errors.js';
import { assetError } from '../asset-error.js';
import type { ModelCamera, ModelLight, ModelScene } from '../model-scene.js';
import { LIGHTS } from './extensions.js';
import { readExtras } from './extras.js';
import type { GltfFile } from './gltf-file.js';
import type { Entry } from './gltf-json.js';
import { coarserNodes, type Hierarchy } from './hierarchy.js';

export type GltfScene = Entry & { nodes?: number[] };
type Values<Placed> = Omit<Placed, 'name' | 'node' | 'userData'>;

/** What three.js takes for a perspective camera with no far plane. */
const ENDLESS = 2e6;
/** An orthographic camera of glTF may start at 0, and ours may not. */
const LEAST_NEAR = 1e-4;
const WIDEST_FOV = 179;

export function chooseScene(file: GltfFile, wanted: string | number | undefined): GltfScene {
  const { scenes = [], scene = 0, nodes = [] } = file.json;
  if (wanted !== undefined) {
    const found = typeof wanted === 'number' ? scenes[wanted] : scenes.find(({ name }) => name === wanted);
    if (found) return found;
    const known = listNames(scenes.map(({ name }, index) => name ?? index));
    throw new TwinloopError('INVALID_ARGUMENT', `${file.name} has no scene ${show(wanted)}. It has ${known}.`);
  }
  if (scenes.length > 0) return file.at(scenes, scene, 'scene');
  const below = new Set(nodes.flatMap((node) => [...(node.children ?? []), ...coarserNodes(node)]));
  return { nodes: [...nodes.keys()].filter((index) => !below.has(index)) };
}

/** Reads in the order in which three.js would visit the scene. A light or a camera that is wrong costs only itself. */
export function readScene(file: GltfFile, { sorted }: Hierarchy, scene: GltfScene): ModelScene {
  const lights: ModelLight[] = [];
  const cameras: ModelCamera[] = [];
  const nodes = new Set<number>();
  const pending = (scene.nodes ?? []).toReversed();
  for (let index = pending.pop(); index !== undefined; index = pending.pop()) {
    const source = file.at(file.json.nodes, index, 'node');
    const node = sorted[index];
    if (nodes.has(node)) continue;
    nodes.add(node);
    for (const child of source.children?.toReversed() ?? []) pending.push(child);

    const place = <Read>(
      kind: string,
      list: Entry[] | undefined,
      at: number | undefined,
      read: (entry: Entry) => Read,
    ) => {
      if (at === undefined) return [];
      const entry = list?.[at];
      const name = String(source.name || entry?.name || `${kind}_${at}`);
      const userData = readExtras(file, source, entry) ?? {};
      let fault = `the file has no ${kind} ${show(at)}.`;
      try {
        if (entry) return [{ name, node, userData, ...read(entry) }];
      } catch (error) {
        fault = (error as TwinloopError).detail;
      }
      file.report(assetError(file.name, `is shown without its ${kind} ${show(name)}: ${fault}`));
      return [];
    };
    const { light } = Object(source.extensions?.[LIGHTS]);
    lights.push(...place('light', Object(file.json.extensions?.[LIGHTS]).lights, light, readLight));
    cameras.push(...place('camera', file.json.cameras, source.camera, readCamera));
  }
  return { lights, cameras, userData: readExtras(file, scene, file.json) ?? {}, nodes: [...nodes] };
}

function readLight(entry: Entry): Values<ModelLight> {
  const { type, color = [1, 1, 1], intensity = 1, range = 0, spot } = Object(entry);
  const { innerConeAngle = 0, outerConeAngle = Math.PI / 4 } = Object(spot);
  // Exporters round a right angle up, and let the inner cone pass the outer one.
  const angle = Math.min(checkNumber('outerConeAngle', outerConeAngle, POSITIVE), Math.PI / 2);
  return {
    type: checkChoice('type', type, ['directional', 'point', 'spot'] as const),
    color: [0, 1, 2].map((channel) => checkNumber('each channel of color', color?.[channel], NOT_NEGATIVE)),
    intensity: checkNumber('intensity', intensity, NOT_NEGATIVE),
    distance: checkNumber('range', range, NOT_NEGATIVE),
    angle,
    penumbra: Math.max(1 - checkNumber('innerConeAngle', innerConeAngle, NOT_NEGATIVE) / angle, 0),
  };
}

function readCamera(entry: Entry): Values<ModelCamera> {
  const projection = checkChoice('type', Object(entry).type, ['perspective', 'orthographic'] as const);
  const { yfov, aspectRatio, xmag, ymag, znear, zfar = ENDLESS } = Object(Object(entry)[projection]);
  const near = checkNumber('znear', znear, NOT_NEGATIVE) || LEAST_NEAR;
  const lens = { projection, near, far: checkNumber('zfar', zfar, { above: near }) };
  if (projection === 'orthographic') {
    const half = checkNumber('ymag', ymag, { above: 0, max: Number.MAX_VALUE / 2 });
    return { ...lens, height: half * 2, aspect: checkNumber('xmag', xmag, POSITIVE) / half };
  }
  const fov = Math.min((checkNumber('yfov', yfov, POSITIVE) * 180) / Math.PI, WIDEST_FOV);
  return { ...lens, fov, aspect: aspectRatio ? checkNumber('aspectRatio', aspectRatio, POSITIVE) : undefined };
}
