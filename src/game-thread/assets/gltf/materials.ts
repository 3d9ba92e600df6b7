import type { Primitive } from '../../../shared/assets/model-data.js';
import { IMAGE_FORMATS, isLost, TEXTURE_TRANSFORM } from './extensions.js';
import { readExtras } from './extras.js';
import type { GltfFile } from './gltf-file.js';
import type { GltfMaterial, GltfTextureInfo } from './gltf-json.js';
import {
  BASE,
  DIFFUSE,
  EXTENSIONS,
  type Fields,
  GLOSSY,
  LIT,
  METAL,
  MIN_FILTERS,
  SPECULAR_GLOSSINESS,
  SRGB_MAPS,
  UNLIT,
  WRAPS,
} from './material-fields.js';

/** The options of `defineMaterial`, with each texture as the index of an image and a view of it. */
export interface MaterialRecipe {
  options: Record<string, unknown>;
  maps: Record<string, { image: number; view: Record<string, unknown> }>;
}

/** A non-metal of this index reflects all light, so its specular colour alone says how much. */
const MIRROR_IOR = 1000;

/** The distinct materials that a model's parts use. */
export class Materials {
  readonly list: MaterialRecipe[] = [];
  private readonly indexByKey = new Map<string, number>();
  private readonly imageBySource = new Map<unknown, number>();

  constructor(private readonly file: GltfFile) {}

  /** Returns the material's index in `list`. Lines and points are unlit, as in three.js. */
  add(index: number | undefined, mode: Primitive['mode']): number {
    const isSurface = mode === 'triangles';
    const key = `${index} ${isSurface}`;
    if (!this.indexByKey.has(key)) {
      const source = index === undefined ? {} : this.file.at(this.file.json.materials, index, 'material');
      this.indexByKey.set(key, this.list.push(this.read(source, isSurface)) - 1);
    }
    return this.indexByKey.get(key) as number;
  }

  private read(source: GltfMaterial, isSurface: boolean): MaterialRecipe {
    const { name, alphaMode, alphaCutoff, doubleSided, pbrMetallicRoughness: metal } = source;
    const extension = (name: string) => source.extensions?.[name] as Record<string, number> | undefined;
    const options: MaterialRecipe['options'] = {
      name: name ? String(name) : undefined,
      twoSided: Boolean(doubleSided),
      userData: readExtras(this.file, source),
    };
    const maps: MaterialRecipe['maps'] = {};
    const take = (from: object | undefined, fields: Fields) => {
      for (const [option, [path, standard]] of Object.entries(fields)) {
        const value = path.split('.').reduce((owner, key) => Object(owner)[key], from) ?? standard;
        if (!path.endsWith('Texture')) options[option] = value;
        else if (value) Object.assign(maps, this.readMap(option, value as GltfTextureInfo));
      }
    };

    if (alphaMode === 'BLEND') options.blend = 'transparent';
    if (alphaMode === 'MASK') Object.assign(options, { blend: 'masked', alphaTest: alphaCutoff });
    // Metallic-roughness values beside these are only a fallback.
    const glossy = extension(SPECULAR_GLOSSINESS);
    take(glossy ?? metal, glossy ? DIFFUSE : BASE);
    if (extension(UNLIT) || !isSurface) return { options: { ...options, shading: 'unlit' }, maps };

    take(glossy ?? metal, glossy ? GLOSSY : METAL);
    take(source, LIT);
    for (const [name, fields] of Object.entries(EXTENSIONS)) if (extension(name)) take(extension(name), fields);
    if (glossy) options.roughness = 1 - (glossy.glossinessFactor ?? 1);
    // glTF's own spelling of the specular-glossiness model is an `ior` of 0.
    if (glossy || options.ior === 0) options.ior = MIRROR_IOR;
    if (options.attenuationDistance === 0) options.attenuationDistance = Infinity;
    if (extension('KHR_materials_sheen')) options.sheen = 1;
    const iridescence = extension('KHR_materials_iridescence');
    if (iridescence) {
      options.iridescenceThicknessRange = [
        iridescence.iridescenceThicknessMinimum ?? 100,
        iridescence.iridescenceThicknessMaximum ?? 400,
      ];
    }
    return { options, maps };
  }

  private readMap(slot: string, info: GltfTextureInfo): MaterialRecipe['maps'] {
    const { json } = this.file;
    const texture = this.file.at(json.textures, info.index, 'texture');
    const choices = [...IMAGE_FORMATS.map((format) => texture.extensions?.[format]), texture];
    const named = choices.map((choice) => Object(choice).source).find((source) => source !== undefined);
    if (named === undefined) {
      const isReported = Object.keys(texture.extensions ?? {}).some(isLost);
      if (!isReported) this.file.leaveOut('textures that have no image, or only a DDS one');
      return {};
    }
    // Exporters often list one file as several images, each of which would be decoded.
    const { uri, bufferView } = this.file.at(json.images, named, 'image');
    const image = this.imageBySource.get(uri || bufferView) ?? named;
    this.imageBySource.set(uri || bufferView, image);
    const sampler = json.samplers?.[texture.sampler ?? -1] ?? {};
    const [minFilter, mipmaps] = MIN_FILTERS[sampler.minFilter ?? 0] ?? [];
    const { offset, scale, rotation, texCoord = info.texCoord } = Object(info.extensions?.[TEXTURE_TRANSFORM]);
    const view = {
      colorSpace: SRGB_MAPS.includes(slot) ? 'srgb' : 'linear',
      wrapS: WRAPS[sampler.wrapS ?? 0],
      wrapT: WRAPS[sampler.wrapT ?? 0],
      magFilter: MIN_FILTERS[sampler.magFilter ?? 0]?.[0],
      minFilter,
      mipmaps,
      offset,
      repeat: scale,
      rotation,
      uvSet: texCoord,
    };
    return { [slot]: { image, view } };
  }
}
