import type { GLTF } from '@gltf-transform/core';
import type { Primitive } from '../../../shared/assets/model-data.js';
import { IMAGE_FORMATS, TEXTURE_TRANSFORM } from './extensions.js';
import type { GltfFile } from './gltf-file.js';
import { BASE, EXTENSIONS, type Fields, LIT, METAL, MIN_FILTERS, SRGB_MAPS, WRAPS } from './material-fields.js';

/** The options of `defineMaterial`, with each texture as the index of an image and a view of it. */
export interface MaterialRecipe {
  options: Record<string, unknown>;
  maps: Record<string, { image: number; view: Record<string, unknown> }>;
}

/** The distinct materials that a model's parts use. */
export class Materials {
  readonly list: MaterialRecipe[] = [];
  private readonly indexByKey = new Map<string, number>();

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

  private read(source: GLTF.IMaterial, isSurface: boolean): MaterialRecipe {
    const { name, alphaMode, alphaCutoff, doubleSided, pbrMetallicRoughness: metal } = source;
    const extension = (short: string) =>
      source.extensions?.[`KHR_materials_${short}`] as Record<string, number> | undefined;
    const options: MaterialRecipe['options'] = {
      name: name ? String(name) : undefined,
      twoSided: Boolean(doubleSided),
    };
    const maps: MaterialRecipe['maps'] = {};
    const take = (from: object | undefined, fields: Fields) => {
      for (const [option, [path, standard]] of Object.entries(fields)) {
        const value = path.split('.').reduce((owner, key) => Object(owner)[key], from) ?? standard;
        if (!path.endsWith('Texture')) options[option] = value;
        else if (value) Object.assign(maps, this.readMap(option, value as GLTF.ITextureInfo));
      }
    };

    if (alphaMode === 'BLEND') options.blend = 'transparent';
    if (alphaMode === 'MASK') Object.assign(options, { blend: 'masked', alphaTest: alphaCutoff });
    // The retired specular-glossiness model is drawn as the nearest non-metal.
    const glossy = metal ? undefined : extension('pbrSpecularGlossiness');
    take(glossy ?? metal, glossy ? { color: ['diffuseFactor'], map: ['diffuseTexture'] } : BASE);
    if (extension('unlit') || !isSurface) return { options: { ...options, shading: 'unlit' }, maps };

    if (!glossy) take(metal, METAL);
    else options.roughness = glossy.specularGlossinessTexture ? 0.5 : 1 - (glossy.glossinessFactor ?? 1);
    take(source, LIT);
    for (const [short, fields] of Object.entries(EXTENSIONS)) if (extension(short)) take(extension(short), fields);
    if (extension('sheen')) options.sheen = 1;
    const film = extension('iridescence');
    if (film) {
      options.iridescenceThicknessRange = [
        film.iridescenceThicknessMinimum ?? 100,
        film.iridescenceThicknessMaximum ?? 400,
      ];
    }
    return { options, maps };
  }

  private readMap(slot: string, info: GLTF.ITextureInfo): MaterialRecipe['maps'] {
    const { json } = this.file;
    const texture = this.file.at(json.textures, info.index, 'texture');
    const choices = [...IMAGE_FORMATS.map((format) => texture.extensions?.[format]), texture];
    const image = choices.map((choice) => Object(choice).source).find((source) => source !== undefined);
    if (image === undefined) return {};
    const sampler: GLTF.ISampler = json.samplers?.[texture.sampler ?? -1] ?? {};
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
