import { roundUp } from '../../../shared/layout.js';

type Values = Float32Array | Uint16Array | Uint32Array;

const TYPES: Record<number, string> = { 1: 'SCALAR', 2: 'VEC2', 3: 'VEC3', 4: 'VEC4', 16: 'MAT4' };
const COMPONENT_TYPES: Record<string, number> = { Uint16Array: 5123, Uint32Array: 5125, Float32Array: 5126 };
const TAGS = { glTF: 0x46546c67, JSON: 0x4e4f534a, BIN: 0x004e4942 };
const SPACE = 0x20;

/** Gathers the lists and the bytes of a glTF file. */
export class GlbWriter {
  readonly extensions = new Set<string>();
  /** Those without which the file cannot be shown. */
  readonly required = new Set<string>();
  private readonly lists: Record<string, object[]> = {};
  private readonly indexes: Record<string, Map<unknown, number>> = {};
  private readonly blocks: [offset: number, bytes: Uint8Array][] = [];
  private readonly derived = new Map<object, Map<string, unknown>>();
  private byteLength = 0;

  /** Appends to one of the file's lists, and returns the index. */
  add(list: string, item: object): number {
    this.lists[list] ??= [];
    return this.lists[list].push(item) - 1;
  }

  /** The same, but only once for each key. */
  share(list: string, key: unknown, create: () => object): number {
    this.indexes[list] ??= new Map();
    const index = this.indexes[list].get(key) ?? this.add(list, create());
    this.indexes[list].set(key, index);
    return index;
  }

  /** Makes something from `source` once for each `purpose`, so that what shared the source shares the result. */
  derive<Value>(source: object, purpose: string, create: () => Value): Value {
    const made = this.derived.get(source) ?? new Map();
    this.derived.set(source, made);
    if (!made.has(purpose)) made.set(purpose, create());
    return made.get(purpose);
  }

  bufferView({ buffer, byteOffset, byteLength }: ArrayBufferView, target?: number): number {
    const start = this.byteLength;
    this.blocks.push([start, new Uint8Array(buffer, byteOffset, byteLength)]);
    this.byteLength += roundUp(byteLength, 4);
    return this.add('bufferViews', { buffer: 0, byteOffset: start, byteLength, target });
  }

  /** `size` numbers make an element. Every accessor gets the bounds that glTF asks of positions and of times. */
  accessor(values: Values, size: number, target?: number): number {
    return this.share('accessors', values, () => {
      const min = new Array(size).fill(Infinity);
      const max = new Array(size).fill(-Infinity);
      for (let at = 0; at < values.length; at++) {
        min[at % size] = Math.min(min[at % size], values[at]);
        max[at % size] = Math.max(max[at % size], values[at]);
      }
      const componentType = COMPONENT_TYPES[values[Symbol.toStringTag]];
      return {
        bufferView: this.bufferView(values, target),
        componentType,
        type: TYPES[size],
        count: values.length / size,
        min,
        max,
      };
    });
  }

  finish(): Uint8Array<ArrayBuffer> {
    const { byteLength, extensions, required } = this;
    const json = new TextEncoder().encode(
      JSON.stringify({
        asset: { version: '2.0', generator: 'Twinloop' },
        ...(extensions.size > 0 && { extensionsUsed: [...extensions] }),
        ...(required.size > 0 && { extensionsRequired: [...required] }),
        scene: 0,
        buffers: byteLength > 0 ? [{ byteLength }] : undefined,
        ...this.lists,
      }),
    );
    const jsonEnd = 20 + roundUp(json.length, 4);
    const file = new Uint8Array(byteLength > 0 ? jsonEnd + 8 + byteLength : jsonEnd).fill(SPACE, 20, jsonEnd);
    const words = new Uint32Array(file.buffer);
    words.set([TAGS.glTF, 2, file.length, jsonEnd - 20, TAGS.JSON]);
    file.set(json, 20);
    if (byteLength > 0) words.set([byteLength, TAGS.BIN], jsonEnd / 4);
    for (const [offset, bytes] of this.blocks) file.set(bytes, jsonEnd + 8 + offset);
    return file;
  }
}
