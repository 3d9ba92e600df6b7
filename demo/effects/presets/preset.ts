import type { Emitter, ParticleSystem, StaticMesh } from 'twinloop/game';

/** An effect, and the setting that shows it off. */
export interface Preset {
  emitters: readonly Emitter[];
  /** Seconds that it takes to settle. */
  prewarm: number;
  eye: [number, number, number];
  target: [number, number, number];
  sky: string;
  /** The intensity of the sky's light. */
  ambient: number;
  props?: readonly StaticMesh[];
  /** Called in every tick, for an effect that moves. */
  move?(system: ParticleSystem, time: number): void;
}
