import type { ModelData } from '../../../shared/assets/model-data.js';
import { type ErrorReport, fromReport, TwinloopError, toReport } from '../../../shared/errors.js';
import { abortedError } from '../asset-error.js';
import { hiddenAtRest, withoutNodes } from '../derive-model.js';
import { nameOf } from '../download.js';
import { checkImageSizes } from '../image-size.js';
import type { ModelScene } from '../model-scene.js';
import { restBoxOf, restMatricesOf } from '../pose.js';
import { lastSegment } from '../source.js';
import { Accessors } from './accessors.js';
import { readClips } from './clips.js';
import type { DracoLoader } from './draco.js';
import { checkExtensions } from './extensions.js';
import { GltfFile, isDataUri, type ParseControls, type ParseRequest } from './gltf-file.js';
import { Hierarchy } from './hierarchy.js';
import { readLods } from './lods.js';
import { MaterialSlots, type SlotTable } from './material-slots.js';
import { type MaterialRecipe, Materials } from './materials.js';
import type { PackedClip } from './packed-clip.js';
import { Parts, readSkins } from './parts.js';
import { Primitives } from './primitives.js';
import { chooseScene, readScene } from './scene.js';

const SAMPLING = ['colorSpace', 'wrapS', 'wrapT', 'magFilter', 'minFilter', 'mipmaps'];

/** A model as plain data, which can be posted. */
export interface ParsedModel {
  /** With the parts of hidden nodes too. */
  data: ModelData;
  /** Round what is shown at rest, and round all. */
  box: number[];
  wholeBox: number[];
  scene: ModelScene;
  clips: PackedClip[];
  materials: MaterialRecipe[];
  slots: SlotTable;
  /** Still encoded, by their index in the file. Those that are missing are among the problems. */
  images: Map<number, { name: string; bytes: Uint8Array }>;
  problems: ErrorReport[];
}

/** What differs between a worker and Node. */
export interface ParseHost {
  loadDraco: DracoLoader;
  /** Called before each long step that cannot be interrupted. */
  onBusy?(): void;
}

/** Downloads a glTF file with all that it needs, and brings it to the formats of `ModelData`. */
export async function parseGltf(request: ParseRequest, controls: ParseControls, host: ParseHost): Promise<ParsedModel> {
  const beginStep = () => {
    if (controls.signal.aborted) throw abortedError(controls.signal);
    host.onBusy?.();
  };
  const file = await GltfFile.open(request, controls, beginStep);
  try {
    checkExtensions(file);
    const accessors = await Accessors.decode(file, host.loadDraco, beginStep);
    const hierarchy = new Hierarchy(file, accessors);
    const primitives = new Primitives(file, accessors);
    const materials = new Materials(file);
    const skins = readSkins(file, accessors, hierarchy);
    const slots = new MaterialSlots(file, materials);
    const chosen = chooseScene(file, request.scene);
    const lods = readLods(file, new Parts({ file, hierarchy, primitives, slots, skins }), chosen.nodes ?? []);
    const scene = readScene(file, hierarchy, chosen);
    const { nodes } = hierarchy;
    const name = lastSegment(file.name.replace(/\?.*/, ''));
    const data = { name, nodes, primitives: primitives.list, skins, lods, restMatrices: restMatricesOf(nodes) };
    const clips = readClips(file, accessors, hierarchy);
    const wholeBox = restBoxOf(data);
    const hidden = hiddenAtRest(nodes);
    const box = hidden.length > 0 ? restBoxOf(withoutNodes(data, hidden)) : wholeBox;
    const fits = (value: number) => Number.isFinite(Math.fround(value));
    if (!data.restMatrices.every(fits) || (lods[0].parts.length > 0 && !wholeBox.every(fits))) {
      throw file.invalid('its transforms multiply to a number that is too large to draw');
    }
    const images = await readImages(file, materials.list);
    const problems = [...file.problems.values()].map((problem) => toReport(problem, problem.code, ''));
    return { data, box, wholeBox, scene, clips, materials: materials.list, slots: slots.table, images, problems };
  } catch (error) {
    // What no check foresees: a field of the wrong type, or data that a decoder refuses.
    throw error instanceof TwinloopError ? error : file.invalid(String(error));
  }
}

async function readImages(file: GltfFile, materials: MaterialRecipe[]): Promise<ParsedModel['images']> {
  const images: ParsedModel['images'] = new Map();
  const read = async (index: number) => {
    const { uri, bufferView } = file.at(file.json.images, index, 'image');
    const name = `${uri && !isDataUri(uri) ? nameOf(uri) : `image ${index}`} of ${file.name}`;
    try {
      const bytes = await (uri ? file.read(uri, 'texture') : file.bufferView(bufferView as number));
      // Buffer views may overlap, and each is copied, since a view would keep the whole file in memory.
      if (!uri) file.limits.spend(bytes.length);
      images.set(index, { name, bytes: bytes.length < bytes.buffer.byteLength ? new Uint8Array(bytes) : bytes });
    } catch (error) {
      const report = toReport(error, 'ASSET_MISSING_PART', `${name} could not be read`);
      if (!report.code.startsWith('ASSET_')) throw error;
      file.report(fromReport(report));
    }
  };
  const maps = materials.flatMap(({ maps }) => Object.values(maps));
  await Promise.all([...new Set(maps.map(({ image }) => image))].map(read));
  // The GPU holds an image once for each way in which it is sampled.
  const uploads = new Map(maps.map(({ image, view }) => [`${image} ${SAMPLING.map((name) => view[name])}`, image]));
  const files = [...uploads.values()].flatMap((image) => images.get(image)?.bytes ?? []);
  checkImageSizes(file.name, files, file.download.sizeLimit);
  return images;
}
