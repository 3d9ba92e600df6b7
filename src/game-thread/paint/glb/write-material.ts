import { BASE, EXTENSIONS, type Fields, LIT, METAL, MIN_FILTERS, WRAPS } from '../../assets/gltf/material-fields.js';
import { type Material, Texture } from '../../materials/index.js';
import type { GlbWriter } from './glb-writer.js';

/** By the first byte of an image file: its type, and the extension that allows it. */
const IMAGE_TYPES: Record<number, [mimeType: string, extension?: string]> = {
  137: ['image/png'],
  255: ['image/jpeg'],
  82: ['image/webp', 'EXT_texture_webp'],
  0: ['image/avif', 'EXT_texture_avif'],
  171: ['image/ktx2', 'KHR_texture_basisu'],
};
const LINEAR_WITH_MIPMAPS = 9987;
const REPEAT = 10497;

/** Writes a material's built-in parameters and its textures that came from files. Hooks have no form in glTF. */
export function writeMaterial(writer: GlbWriter, material: Material): number {
  return writer.share('materials', material, () => {
    const { name, blend, twoSided, shading } = material;
    const extensions: Record<string, object> = shading === 'unlit' ? { KHR_materials_unlit: {} } : {};
    for (const [short, fields] of Object.entries(EXTENSIONS)) {
      const isUsed = Object.keys(fields).some((option) => material.parameters.values.has(option));
      if (isUsed && shading !== 'unlit') extensions[`KHR_materials_${short}`] = writeFields(writer, material, fields);
    }
    const [iridescenceThicknessMinimum, iridescenceThicknessMaximum] = material.get(
      'iridescenceThicknessRange',
    ) as number[];
    Object.assign(extensions.KHR_materials_iridescence ?? {}, {
      iridescenceThicknessMinimum,
      iridescenceThicknessMaximum,
    });
    for (const extension of Object.keys(extensions)) writer.extensions.add(extension);
    const [red, green, blue, alpha] = material.get('color') as number[];
    const baseColorFactor = [red, green, blue, alpha * (material.get('opacity') as number)].map(clamp);
    return {
      name,
      doubleSided: twoSided,
      alphaMode: blend === 'opaque' ? 'OPAQUE' : blend === 'masked' ? 'MASK' : 'BLEND',
      alphaCutoff: blend === 'masked' ? material.get('alphaTest') : undefined,
      pbrMetallicRoughness: { ...writeFields(writer, material, { ...BASE, ...METAL }), baseColorFactor },
      ...writeFields(writer, material, LIT),
      extensions,
    };
  });
}

function writeFields(writer: GlbWriter, material: Material, fields: Fields): object {
  const written: Record<string, unknown> = {};
  for (const [option, [path]] of Object.entries(fields)) {
    const value = material.get(option);
    const [key, member] = path.split('.');
    if (value instanceof Texture) written[key] = writeTexture(writer, value);
    else if (member) Object.assign(written[key] ?? {}, { [member]: value });
    else if (Array.isArray(value)) written[key] = value.slice(0, 3).map(clamp);
    else if (Number.isFinite(value)) written[key] = value;
  }
  return written;
}

function writeTexture(writer: GlbWriter, texture: Texture): object | undefined {
  const { image } = texture.image.kind === 'view' ? texture.image.of : texture;
  if (image.kind !== 'encoded' || !IMAGE_TYPES[image.data[0]]) return undefined;
  const [mimeType, extension] = IMAGE_TYPES[image.data[0]];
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

function clamp(channel: number): number {
  return Math.min(channel, 1);
}
