// A stored format, which every later release must open. docs/painting.md gives its bytes.
import type { ModelData } from '../../shared/assets/model-data.js';
import { invalid, show } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import { defineLayout } from '../../shared/layout.js';
import { crc32 } from './crc32.js';
import { readColors } from './paint-layer.js';
import { checkPaintableComponent, type PaintableComponent } from './paintable-component.js';

/** "TLPT", as a little-endian word. */
const MAGIC = 0x54504c54;
const VERSION = 1;

/** In 32-bit words, like all that follows. */
const HEADER = /* @__PURE__ */ defineLayout({ magic: 1, version: 1, byteLength: 1, lodCount: 1 });
const LOD = /* @__PURE__ */ defineLayout({ vertexCount: 1, fingerprint: 1, runCount: 1 });
const RUN = /* @__PURE__ */ defineLayout({ firstVertex: 1, vertexCount: 1 });

/** A mesh's paint as bytes to store. They hold only the vertices that differ from the model's, and lose nothing. */
export function exportPaint(mesh: PaintableComponent): Uint8Array<ArrayBuffer> {
  const model = checkPaintableComponent(mesh).model.whole;
  const lods = model.lods.map((_, lod) => {
    const colors = mesh.getVertexColors(lod);
    return { colors, runs: findRuns(colors, readColors(model, lod, undefined)) };
  });
  const runWords = lods
    .flatMap(({ runs }) => runs)
    .reduce((sum, [first, end]) => sum + RUN.stride + (end - first) * 4, 0);
  const words = new Uint32Array(HEADER.stride + lods.length * LOD.stride + runWords + 1);
  const floats = new Float32Array(words.buffer);
  const bytes = new Uint8Array(words.buffer);
  words.set([MAGIC, VERSION, bytes.length, lods.length]);
  let at = HEADER.stride;
  for (const [lod, { colors, runs }] of lods.entries()) {
    words.set([colors.length / 4, fingerprintOf(model, lod), runs.length], at);
    at += LOD.stride;
    for (const [first, end] of runs) {
      words.set([first, end - first], at);
      floats.set(colors.subarray(first * 4, end * 4), at + RUN.stride);
      at += RUN.stride + (end - first) * 4;
    }
  }
  words[at] = crc32(bytes.subarray(0, -4));
  return bytes;
}

/** Replaces a mesh's paint with what `exportPaint` gave for the same model. If it is refused, the paint stays. */
export function importPaint(mesh: PaintableComponent, data: Uint8Array | ArrayBuffer): void {
  const model = checkPaintableComponent(mesh).model.whole;
  const words = openFile(data);
  const floats = new Float32Array(words.buffer);
  const checkSame = (what: string, saved: number, own: number) => {
    if (saved !== own) throw foreign(`it has ${saved} ${what}, and ${show(model.name)} has ${own}`);
  };
  checkSame('LODs', words[HEADER.lodCount], model.lods.length);

  let at = HEADER.stride;
  const take = (count: number) => {
    at += count;
    if (at >= words.length) throw damaged('its runs pass its end');
    return at - count;
  };
  let isPainted = false;
  const lods = model.lods.map((_, lod) => {
    const colors = readColors(model, lod, undefined);
    const record = take(LOD.stride);
    checkSame(`vertices in LOD ${lod}`, words[record + LOD.vertexCount], colors.length / 4);
    if (words[record + LOD.fingerprint] !== fingerprintOf(model, lod)) {
      throw foreign(`the vertices of LOD ${lod} of ${show(model.name)} lie elsewhere`);
    }
    for (let left = words[record + LOD.runCount], end = 0; left > 0; left--) {
      const run = take(RUN.stride);
      const first = words[run + RUN.firstVertex];
      const count = words[run + RUN.vertexCount];
      if (first < end || (first + count) * 4 > colors.length) throw damaged(`a run of LOD ${lod} is out of place`);
      const values = floats.subarray(take(count * 4), at);
      if (!values.every(Number.isFinite)) throw damaged(`a colour of LOD ${lod} is not finite`);
      colors.set(values, first * 4);
      end = first + count;
      isPainted = true;
    }
    return colors;
  });
  if (at !== words.length - 1) throw damaged('it has bytes after its last run');
  if (isPainted || mesh.painted) mesh.replaceColors(lods);
}

/** Checks all that does not depend on the model, and returns the file's words. */
function openFile(data: Uint8Array | ArrayBuffer): Uint32Array {
  if (!(data instanceof Uint8Array || data instanceof ArrayBuffer)) {
    throw invalid('the paint data', 'a Uint8Array or an ArrayBuffer', data);
  }
  // From a Uint8Array this copies, and so aligns.
  const bytes = new Uint8Array(data);
  const words = new Uint32Array(bytes.buffer, 0, bytes.length >>> 2);
  if (words[HEADER.magic] !== MAGIC) throw damaged('it does not start with "TLPT"');
  if (words.length <= HEADER.stride) throw damaged(`it ends after ${bytes.length} bytes`);
  if (words[HEADER.version] !== VERSION) {
    const versions = `the paint data has version ${words[HEADER.version]}, and this release reads ${VERSION}`;
    throw new TwinloopError('ASSET_UNSUPPORTED', `${versions}. Update Twinloop.`);
  }
  if (words[HEADER.byteLength] !== bytes.length) {
    throw damaged(`it has ${bytes.length} bytes of ${words[HEADER.byteLength]}`);
  }
  if (words.at(-1) !== crc32(bytes.subarray(0, -4))) throw damaged('its checksum does not match');
  return words;
}

function findRuns(colors: Float32Array, originals: Float32Array): [first: number, end: number][] {
  const runs: [number, number][] = [];
  for (let at = 0; at < colors.length; at++) {
    if (colors[at] === originals[at]) continue;
    const vertex = at >> 2;
    const last = runs.at(-1);
    if (last && last[1] >= vertex) last[1] = vertex + 1;
    else runs.push([vertex, vertex + 1]);
  }
  return runs;
}

function fingerprintOf(model: ModelData, lod: number): number {
  return model.lods[lod].parts.reduce((crc, part) => {
    const { buffer, byteOffset, byteLength } = model.primitives[part.primitive].attributes.position;
    return crc32(new Uint8Array(buffer, byteOffset, byteLength), crc);
  }, 0);
}

function damaged(fault: string): TwinloopError {
  return new TwinloopError('ASSET_INVALID', `the paint data is damaged: ${fault}. Pass all that exportPaint() gave.`);
}

function foreign(fault: string): TwinloopError {
  const remedy = 'Import it to a mesh of the model that it was painted on';
  return new TwinloopError('ASSET_INVALID', `the paint data belongs to another model: ${fault}. ${remedy}.`);
}
