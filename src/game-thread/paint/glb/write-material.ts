import { readImageHeader } from '../../../shared/assets/image-header.js';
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
  UNLIT,
  WRAPS,
} from '../../assets/gltf/material-fields.js';
import { type Material, Texture } from '../../materials/index.js';
import type { GlbWriter } from './glb-writer.js';

/** The types of image that glTF has, and the extension that allows each. */
const IMAGE_TYPES: Record<string, [extension?: string]> = {
  'image/png': [],
  'image/jpeg': [],
  'image/webp': ['EXT_texture_webp'],
  'image/avif': ['EXT_texture_avif'],
  'image/ktx2': ['KHR_texture_basisu'],
};
/** What glTF allows, where that is not from 0 to 1. */
const RANGES: Record<string, [min: number, max: number]> = {
  alphaTest: [0, Infinity],
  anisotropyRotation: [-Infinity, Infinity],
  attenuationDistance: [1e-30, Infinity],
  bumpScale: [-Infinity, Infinity],
  clearcoatNormalScale: [-Infinity, Infinity],
  dispersion: [0, Infinity],
  emissiveIntensity: [0, Infinity],
  ior: [1, Infinity],
  iridescenceIOR: [1, Infinity],
  iridescenceThicknessRange: [0, Infinity],
  normalScale: [-Infinity, Infinity],
  specularColor: [0, Infinity],
  thickness: [0, Infinity],
};
const LINEAR_WITH_MIPMAPS = 9987;
const REPEAT = 10497;

/** A material in the file, and what glTF asks of the primitives that have it. */
export interface WrittenMaterial {
  index: number;
  uvSets: number;
  needsTangents: boolean;
}

type Json = Record<string, unknown>;

/** Writes a material's built-in parameters and its textures that came from files. Hooks have no form in glTF. */
export function writeMaterial(writer: GlbWriter, material: Material): WrittenMaterial {
  return writer.derive(material, 'material', () => {
    const { name, blend, twoSided, shading } = material;
    const changed = foldFactors(material);
    const read = (option: string) => clamp(option, changed[option] ?? material.get(option));
    let uvSets = 0;
    const write = (fields: Fields): Json => {
      const written: Json = {};
      for (const [option, [path]] of Object.entries(fields)) {
        const value = read(option);
        const [key, member] = path.split('.');
        if (value instanceof Texture) {
          written[key] = writeTexture(writer, value);
          if (written[key]) uvSets = Math.max(uvSets, value.view.uvSet + 1);
        } else if (member) Object.assign(written[key] ?? {}, { [member]: value });
        else if (Array.isArray(value) || Number.isFinite(value)) written[key] = value;
      }
      return written;
    };

    const isLit = shading !== 'unlit';
    const extensions: Record<string, Json> = isLit ? {} : { [UNLIT]: {} };
    const isGiven = (option: string) => material.parameters.values.has(option) || option in changed;
    for (const [extension, fields] of Object.entries(EXTENSIONS)) {
      if (isLit && Object.keys(fields).some(isGiven)) extensions[extension] = write(fields);
    }
    const [iridescenceThicknessMinimum, iridescenceThicknessMaximum] = read('iridescenceThicknessRange') as number[];
    Object.assign(extensions.KHR_materials_iridescence ?? {}, {
      iridescenceThicknessMinimum,
      iridescenceThicknessMaximum,
    });
    // Only the retired model keeps gloss in a texture's alpha. Readers that lack it use the rest.
    const gloss = material.get('glossinessMap');
    if (isLit && gloss instanceof Texture && imageOf(gloss) === imageOf(material.get('specularColorMap') as Texture)) {
      const specularFactor = clamp('specularFactor', read('specularColor'));
      const glossinessFactor = 1 - (read('roughness') as number);
      extensions[SPECULAR_GLOSSINESS] = { ...write({ ...DIFFUSE, ...GLOSSY }), specularFactor, glossinessFactor };
    }
    for (const extension of Object.keys(extensions)) writer.extensions.add(extension);

    const lit = write(LIT);
    const index = writer.add('materials', {
      name,
      doubleSided: twoSided,
      alphaMode: blend === 'opaque' ? 'OPAQUE' : blend === 'masked' ? 'MASK' : 'BLEND',
      alphaCutoff: blend === 'masked' ? read('alphaTest') : undefined,
      pbrMetallicRoughness: write({ ...BASE, ...METAL }),
      ...lit,
      extensions,
    });
    const hasFrame = extensions.KHR_materials_anisotropy ?? extensions.KHR_materials_clearcoat?.clearcoatNormalTexture;
    return { index, uvSets, needsTangents: Boolean(hasFrame) && !lit.normalTexture };
  });
}

/** The values that glTF keeps as one product, or within other bounds. */
function foldFactors(material: Material): Json {
  const numbers = (option: string) => material.get(option) as number[];
  const number = (option: string) => material.get(option) as number;
  const folded: Json = { color: numbers('color').map((value, at) => (at === 3 ? value * number('opacity') : value)) };
  const peak = Math.max(...numbers('emissive'));
  if (peak > 1) {
    folded.emissive = numbers('emissive').map((value) => value / peak);
    folded.emissiveIntensity = number('emissiveIntensity') * peak;
  }
  if (material.parameters.values.has('sheenColor')) {
    folded.sheenColor = numbers('sheenColor').map((value) => value * number('sheen'));
  }
  return folded;
}

function clamp(option: string, value: unknown): unknown {
  if (Array.isArray(value)) return value.map((each) => clamp(option, each));
  const [min, max] = RANGES[option] ?? [0, 1];
  return typeof value === 'number' ? Math.min(Math.max(value, min), max) : value;
}

function imageOf(texture: Texture | undefined): Texture['image'] | undefined {
  return texture?.image.kind === 'view' ? texture.image.of.image : texture?.image;
}

function writeTexture(writer: GlbWriter, texture: Texture): object | undefined {
  const image = imageOf(texture);
  if (image?.kind !== 'encoded') return undefined;
  const { mimeType = '' } = readImageHeader(image.data) ?? {};
  if (!IMAGE_TYPES[mimeType]) return undefined;
  const [extension] = IMAGE_TYPES[mimeType];
  const { wrapS, wrapT, magFilter, minFilter, mipmaps, offset, repeat, rotation, uvSet } = texture.view;
  const source = writer.share('images', image, () => ({ mimeType, bufferView: writer.bufferView(image.data) }));
  const index = writer.share('textures', texture, () => ({
    sampler: writer.add('samplers', {
      wrapS: codeOf(WRAPS, wrapS) ?? REPEAT,
      wrapT: codeOf(WRAPS, wrapT) ?? REPEAT,
      magFilter: codeOf(MIN_FILTERS, [magFilter, 'none']),
      minFilter: codeOf(MIN_FILTERS, [minFilter, mipmaps]) ?? LINEAR_WITH_MIPMAPS,
    }),
    ...(extension ? { extensions: { [extension]: { source } } } : { source }),
  }));
  if (extension) for (const list of [writer.extensions, writer.required]) list.add(extension);
  // glTF has the top row at v = 0, so an image that was flipped gets flipped coordinates.
  const transform =
    image.flipY && mimeType !== 'image/ktx2'
      ? { offset: [offset[0], 1 - offset[1]], scale: [repeat[0], -repeat[1]], rotation: -rotation }
      : { offset, scale: repeat, rotation };
  if (`${Object.values(transform)}` === '0,0,1,1,0') return { index, texCoord: uvSet };
  writer.extensions.add('KHR_texture_transform');
  return { index, texCoord: uvSet, extensions: { KHR_texture_transform: transform } };
}

function codeOf(table: Record<number, unknown>, meaning: unknown): number | undefined {
  return Object.keys(table)
    .map(Number)
    .find((code) => `${table[code]}` === `${meaning}`);
}
