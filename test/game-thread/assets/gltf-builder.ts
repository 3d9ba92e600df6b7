const COMPONENT_TYPES = {
  Int8Array: 5120,
  Uint8Array: 5121,
  Int16Array: 5122,
  Uint16Array: 5123,
  Uint32Array: 5125,
  Float32Array: 5126,
};
const TYPES = { 1: 'SCALAR', 2: 'VEC2', 3: 'VEC3', 4: 'VEC4', 16: 'MAT4' };

export const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0];
export const toBase64 = (bytes) => btoa(String.fromCharCode(...bytes));
/** One red pixel. */
export const PNG = Uint8Array.from(
  atob('iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP4z8DwHwAFAAH/VscvDQAAAABJRU5ErkJggg=='),
  (character) => character.charCodeAt(0),
);

/** Writes glTF by hand, so that a test can get it wrong in any way. */
export class GltfBuilder {
  json = { asset: { version: '2.0' }, scenes: [{ nodes: [] }], nodes: [], meshes: [], accessors: [], bufferViews: [] };
  bytes = [];

  view(array, extra = {}) {
    const byteOffset = this.bytes.length;
    for (const byte of new Uint8Array(array.buffer, array.byteOffset, array.byteLength)) this.bytes.push(byte);
    while (this.bytes.length % 4) this.bytes.push(0);
    return this.json.bufferViews.push({ buffer: 0, byteOffset, byteLength: array.byteLength, ...extra }) - 1;
  }

  accessor(values, size, extra = {}) {
    const array = Array.isArray(values) ? new Float32Array(values) : values;
    const componentType = COMPONENT_TYPES[array.constructor.name];
    const accessor = { bufferView: this.view(array), componentType, type: TYPES[size], count: array.length / size };
    return this.json.accessors.push({ ...accessor, ...extra }) - 1;
  }

  /** With the bounds that three.js asks for, though it makes no use of them here. */
  positions(values, extra = {}) {
    return this.accessor(values, 3, { min: [-1e3, -1e3, -1e3], max: [1e3, 1e3, 1e3], ...extra });
  }

  mesh(primitive = {}, extra = {}) {
    const attributes = {
      POSITION: primitive.attributes?.POSITION ?? this.positions(TRIANGLE),
      ...primitive.attributes,
    };
    return this.json.meshes.push({ primitives: [{ ...primitive, attributes }], ...extra }) - 1;
  }

  node(node) {
    return this.json.nodes.push(node) - 1;
  }

  root(node) {
    const index = this.node(node);
    this.json.scenes[0].nodes.push(index);
    return index;
  }

  /** A triangle with a material that shows the image at `uri`. */
  textured(uri) {
    const material = { pbrMetallicRoughness: { baseColorTexture: { index: 0 } } };
    this.root({ mesh: this.mesh({ material: 0, attributes: { TEXCOORD_0: this.accessor([0, 0, 1, 0, 0, 1], 2) } }) });
    return this.with({ images: [{ uri }], textures: [{ source: 0 }], materials: [material] });
  }

  with(json) {
    Object.assign(this.json, json);
    return this;
  }

  get bin() {
    return new Uint8Array(this.bytes);
  }

  gltf(uri = `data:application/octet-stream;base64,${toBase64(this.bytes)}`) {
    return JSON.stringify({ ...this.json, buffers: [{ uri, byteLength: this.bytes.length }] }, null, 1);
  }

  glb(padding = 0x20) {
    const json = { ...this.json, buffers: [{ byteLength: this.bytes.length }] };
    const text = [...new TextEncoder().encode(JSON.stringify(json)), padding];
    while (text.length % 4) text.push(padding);
    const words = (...values) => new Uint8Array(new Uint32Array(values).buffer);
    const header = words(0x46546c67, 2, 28 + text.length + this.bytes.length, text.length, 0x4e4f534a);
    return new Uint8Array([...header, ...text, ...words(this.bytes.length, 0x004e4942), ...this.bytes]);
  }
}

export function triangleGltf() {
  const builder = new GltfBuilder();
  builder.root({ name: 'corner', mesh: builder.mesh() });
  return builder;
}
