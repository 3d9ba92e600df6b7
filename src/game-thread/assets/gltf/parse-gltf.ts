import type { ModelData } from '../../../shared/assets/model-data.js';
import { type ErrorReport, TwinloopError, toReport } from '../../../shared/errors.js';
import { Download, type LoadProgress } from '../download.js';
import { restBoxOf, restMatricesOf } from '../pose.js';
import { lastSegment, type ResolvedSource } from '../source.js';
import { Accessors, type DracoLoader } from './accessors.js';
import { readClips } from './clips.js';
import { checkExtensions } from './extensions.js';
import { GltfFile } from './gltf-file.js';
import { Hierarchy } from './hierarchy.js';
import { type MaterialRecipe, Materials } from './materials.js';
import type { PackedClip } from './packed-clip.js';
import { readLods, readSkins } from './parts.js';
import { Primitives } from './primitives.js';

export interface ParseRequest {
  source: ResolvedSource;
  scene: string | number | undefined;
  sizeLimit: number;
}

export interface ParseControls {
  signal: AbortSignal;
  onProgress(progress: LoadProgress): void;
}

/** A model as plain data, which can be posted. */
export interface ParsedModel {
  data: ModelData;
  box: number[];
  clips: PackedClip[];
  materials: MaterialRecipe[];
  /** Still encoded, by their index in the file. Those that are missing are among the problems. */
  images: Map<number, { name: string; bytes: Uint8Array }>;
  problems: ErrorReport[];
}

/** Downloads a glTF file with all that it needs, and brings it to the formats of `ModelData`. */
export async function parseGltf(
  { source, scene, sizeLimit }: ParseRequest,
  { signal, onProgress }: ParseControls,
  loadDraco: DracoLoader,
): Promise<ParsedModel> {
  const file = await GltfFile.open(source, new Download(sizeLimit, signal, onProgress));
  try {
    checkExtensions(file);
    const accessors = await Accessors.decode(file, loadDraco);
    const hierarchy = new Hierarchy(file, accessors);
    const primitives = new Primitives(file, accessors);
    const materials = new Materials(file);
    const skins = readSkins(file, accessors, hierarchy);
    const lods = readLods({ file, hierarchy, primitives, materials, skins }, scene);
    const { nodes } = hierarchy;
    const name = lastSegment(file.name.replace(/\?.*/, ''));
    const data = { name, nodes, primitives: primitives.list, skins, lods, restMatrices: restMatricesOf(nodes) };
    const clips = readClips(file, accessors, hierarchy);
    return {
      data,
      box: restBoxOf(data),
      clips,
      materials: materials.list,
      ...(await readImages(file, materials.list)),
    };
  } catch (error) {
    // What no check foresees: a field of the wrong type, or data that a decoder refuses.
    throw error instanceof TwinloopError ? error : file.invalid(String(error));
  }
}

async function readImages(
  file: GltfFile,
  materials: MaterialRecipe[],
): Promise<Pick<ParsedModel, 'images' | 'problems'>> {
  const images: ParsedModel['images'] = new Map();
  const problems = new Map<string, ErrorReport>();
  const read = async (index: number) => {
    const { uri, bufferView } = file.at(file.json.images, index, 'image');
    const name = uri && !uri.startsWith('data:') ? `${uri} of ${file.name}` : `image ${index} of ${file.name}`;
    try {
      const bytes = await (uri ? file.read(uri, 'texture') : file.bufferView(bufferView as number));
      // A view would keep the whole file in memory.
      images.set(index, { name, bytes: bytes.length < bytes.buffer.byteLength ? new Uint8Array(bytes) : bytes });
    } catch (error) {
      const report = toReport(error, 'ASSET_MISSING_PART', `${name} could not be read`);
      if (report.code === 'LIMIT_REACHED') throw error;
      problems.set(report.detail, report);
    }
  };
  const used = new Set(materials.flatMap(({ maps }) => Object.values(maps).map(({ image }) => image)));
  await Promise.all([...used].map(read));
  return { images, problems: [...problems.values()] };
}
