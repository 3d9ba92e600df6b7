// The GPU emitters of a system make an effect, and all systems of one effect are its members. Each emitter has a run of
// slots for each member, which births fill as a ring. A slot is one texel in every layer of a texture array.
import { defineLayout } from '../../layout.js';

/** Words in a texel. Every part of a step is a whole number of texels, so that a shader reads it where it lies. */
export const TEXEL = 4;

/** How a slot's state begins, in words. `tag` is 0 for a dead particle, and else holds its reach and its generation. */
export const SLOT = defineLayout({ position: 3, tag: 1, velocity: 3, id: 1 });

/** The low bits of a tag. A member that starts afresh takes a new generation, so its slots need no clearing. */
export const GENERATION_MASK = 2 ** 19 - 1;

/** A command is a list of these, each followed by `words` of steps. Generation 0 says that the member has left. */
export const MEMBER = defineLayout({ index: 1, generation: 1, words: 1 });

/** A step of one member. A `WINDOW` follows for each emitter. `essential` ones give births or move the origin. */
export const STEP = defineLayout({ words: 1, number: 1, tick: 1, essential: 1 });

/**
 * The slots of an emitter's ring that may be alive after a step, and the first id and the number of ids in them. Then, as
 * floats: the count that the game expects, the box and the reach that were last measured, and how far the particles
 * may have left that box since. The update kernel's row follows, and then each of the `calls` with its row.
 */
export const WINDOW = defineLayout({
  firstSlot: 1,
  slots: 1,
  firstId: 1,
  ids: 1,
  calls: 1,
  /** With what rounding took from it, since it may count every birth of a month. */
  expected: 2,
  center: 3,
  extent: 3,
  reach: 1,
  margin: 1,
  unused: 1,
});

/** Births into `slots` slots. `source` is -1, or which of the emitter's sources has the events that give them. */
export const CALL = defineLayout({ source: 1, firstSlot: 1, slots: 1, unused: 1 });

/** What the GPU found of one emitter after a step, in doubles. `firstId` is that of the oldest particle. */
export const MEASURE = defineLayout({ count: 1, expected: 1, firstId: 1, min: 3, max: 3, reach: 1, speed: 1 });

/** A `MEASURE` follows for each emitter. */
export const MEASURED_MEMBER = defineLayout({ index: 1, generation: 1, step: 1 });

/** A list of `MEASURED_MEMBER`, or why this GPU cannot run the effect. */
export type GpuEffectReply = Float64Array | string;

export interface GpuKernel {
  /**
   * Defines `void run()`, which sets `layer0` and on: the state's layers, and then the records'. It may read `index`
   * and `numbers`, and call `fetchState`, `fetchRow`, `fetchSource`, `fetchTable` and `sceneHit`.
   */
  glsl: string;
  /** The words that are the same for every member in every step. */
  numbers: Uint32Array;
  /** The length of the row that holds the others. */
  rowWords: number;
}

export interface GpuEmitterDescription {
  name: string;
  /** For each member. */
  slots: number;
  stateLayers: number;
  recordLayers: number;
  update: GpuKernel;
  spawn: GpuKernel;
  spawnFromEvents: GpuKernel | undefined;
  /** The emitters whose events it feeds on. */
  sources: number[];
  /** A heap pointer to the tables that its kernels look things up in, and their size. */
  tables: [pointer: number, bytes: number];
  readsDepth: boolean;
}

export interface GpuEffectDescription {
  /** The component's, to reply to. */
  id: number;
  emitters: GpuEmitterDescription[];
  /** No step leaves a trace after this many more. */
  horizon: number;
}

/** Where one renderer's records lie. Each point of a particle starts a layer. */
export interface RecordLayers {
  first: number;
  points: number;
  perPoint: number;
}

export interface GpuBatchDescription<Drawn = unknown> {
  effect: number;
  emitter: number;
  layers: RecordLayers;
  /** The proxy that would draw these records from the heap, and its description. */
  proxy: string;
  drawn: Drawn;
}
