import type { Node } from '../expression/node.js';

/**
 * What one kernel does to each particle of a range. Uniforms are numbered words of a block. So are the
 * fields below that end in `Word`, which only the wasm encoder uses: on the GPU, every result stays in the particle's slot.
 */
export interface Program {
  stores: { column: number; value: Node }[];
  /** Arrays of records in particle order. Each `pointerWord` holds where the record of particle 0 goes. */
  records: { pointerWord: number; words: Node[] }[];
  /** Where it is false, the particle is replaced by the last of the range, columns and records alike. */
  alive: Node;
  /** Records that are appended where `when` holds. A cursor stops at the pointer in its `endWord`. */
  events: { cursorWord: number; endWord: number; when: Node; words: Node[] }[];
  /** Words that are lowered or raised to the extreme of a value over the living. */
  extremes: { word: number; op: 'min' | 'max'; value: Node }[];
}

/** The same program over other nodes. */
export function mapProgram(program: Program, replace: (root: Node) => Node): Program {
  return {
    ...program,
    stores: program.stores.map((store) => ({ ...store, value: replace(store.value) })),
    records: program.records.map((record) => ({ ...record, words: record.words.map(replace) })),
    alive: replace(program.alive),
    events: program.events.map((event) => ({ ...event, when: replace(event.when), words: event.words.map(replace) })),
    extremes: program.extremes.map((extreme) => ({ ...extreme, value: replace(extreme.value) })),
  };
}

export function rootsOf(program: Program): Node[] {
  const roots: Node[] = [];
  mapProgram(program, (root) => {
    roots.push(root);
    return root;
  });
  return roots;
}
