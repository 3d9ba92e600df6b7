import { assetError } from '../asset-error.js';
import type { GltfJson } from './gltf-json.js';

const GLB_MAGIC = 0x46546c67;
const JSON_CHUNK = 0x4e4f534a;
const BINARY_CHUNK = 0x004e4942;
const HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;
const CUT_SHORT = 'Download or export it again.';

export interface Container {
  json: GltfJson;
  /** A GLB's own buffer. */
  binary?: Uint8Array<ArrayBuffer>;
}

/** Reads a GLB or a glTF, by its content, whatever it is called. */
export function readContainer(name: string, bytes: Uint8Array<ArrayBuffer>): Container {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const word = (offset: number) => view.getUint32(offset, true);
  if (bytes.length < 4 || word(0) !== GLB_MAGIC) return { json: readJson(name, bytes) };

  const need = (length: number) => {
    if (length <= bytes.length) return;
    throw assetError(name, `is truncated: it has ${bytes.length} of at least ${length} bytes. ${CUT_SHORT}`);
  };
  need(HEADER_BYTES);
  checkVersion(name, word(4));
  const chunks = new Map<number, Uint8Array<ArrayBuffer>>();
  const end = word(8);
  need(end);
  for (let offset = HEADER_BYTES; offset + CHUNK_HEADER_BYTES <= end && !chunks.has(BINARY_CHUNK); ) {
    const type = word(offset + 4);
    const start = offset + CHUNK_HEADER_BYTES;
    offset = start + word(offset);
    need(offset);
    if (type === JSON_CHUNK || type === BINARY_CHUNK) chunks.set(type, bytes.subarray(start, offset));
  }
  const text = chunks.get(JSON_CHUNK);
  if (!text) throw assetError(name, `is a GLB with no JSON chunk. ${CUT_SHORT}`);
  return { json: readJson(name, text), binary: chunks.get(BINARY_CHUNK) };
}

function readJson(name: string, padded: Uint8Array): GltfJson {
  // Some exporters pad it with zeros, where the format asks for spaces.
  const bytes = padded.subarray(0, padded.findLastIndex(Boolean) + 1);
  if (bytes.length === 0) throw assetError(name, `is empty. ${CUT_SHORT}`);
  const start = new TextDecoder().decode(bytes.subarray(0, 1024)).trimStart();
  if (!start.startsWith('{')) {
    const shown = JSON.stringify(start.slice(0, 40));
    throw assetError(name, `is not glTF: it starts with ${shown}. Export it as GLB, or as glTF 2.0 in UTF-8.`);
  }
  let json: Partial<GltfJson>;
  try {
    json = JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    throw assetError(name, `is truncated, or is not valid JSON (${error}). ${CUT_SHORT}`);
  }
  if (!json.asset?.version)
    throw assetError(name, 'is JSON, but not glTF: it has no asset.version. Export it as glTF 2.0.');
  checkVersion(name, Number.parseInt(json.asset.version, 10));
  return json as GltfJson;
}

function checkVersion(name: string, version: number): void {
  if (version !== 2) throw assetError(name, `is glTF ${version}. Convert it to glTF 2.0.`, 'ASSET_UNSUPPORTED');
}
