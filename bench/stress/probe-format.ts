import { defineLayout } from '../../src/shared/layout.js';

export const PROBE_PROXY = 'probe';
export const PROBE_OPCODE = { note: 0, asset: 1 } as const;

/** In 32-bit words. Every command starts with its number. A note goes on with a pattern that the number seeds. */
export const ASSET_COMMAND = defineLayout({ number: 1, pointer: 1, bytes: 1, seed: 1 });

/** All that a probe holds. The component and its proxy each keep one, and they must agree. */
export interface ProbeState {
  id: number;
  notes: number;
  recordSeed: number;
  recordBytes: number;
  assetSeed: number;
}

/** The sum of a hash of every probe's state, so that a whole world is compared in one step. */
export class Digest {
  value = 0;

  include(state: ProbeState): void {
    this.value = (this.value + hashState(state)) | 0;
  }

  exclude(state: ProbeState): void {
    this.value = (this.value - hashState(state)) | 0;
  }
}

function hashState({ id, notes, recordSeed, recordBytes, assetSeed }: ProbeState): number {
  return mix(mix(mix(mix(mix(1, id), notes), recordSeed), recordBytes), assetSeed);
}

function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x85eb_ca6b);
  return product ^ (product >>> 15);
}
