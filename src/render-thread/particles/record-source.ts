import type { IUniform } from 'three';

/** Where a batch's shaders find its records, if they lie on the GPU already. A record of size 0 is not drawn. */
export interface RecordSource {
  /** Defines `uvec4 fetchRecord(int record, int part)`: four words from word `4 * part` on. It may call `texelOf`. */
  glsl: string;
  uniforms: Record<string, IUniform>;
}

/** The records that a `BatchProxy` uploads from the heap, with zeros past the end of each. */
export const HEAP_RECORDS_GLSL = /* glsl */ `
uniform highp usampler2D records;
uniform int recordWords;
uvec2 fetchPair(int record, int word) {
  // Every record has its first eight.
  return word < 8 || word < recordWords ? texelFetch(records, texelOf((record * recordWords + word) >> 1), 0).xy : uvec2(0);
}
uvec4 fetchRecord(int record, int part) { return uvec4(fetchPair(record, part * 4), fetchPair(record, part * 4 + 2)); }
`;
