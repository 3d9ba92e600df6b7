import { Listeners } from '../../../shared/listeners.js';
import type { Model } from '../../assets/model.js';
import type { ParticleSystem } from '../runtime/particle-system.js';
import type { CrowdBatch } from './crowd-batch.js';
import {
  type AnimationEntry,
  type CrowdSettings,
  type MeshEntry,
  toAnimationEntries,
  toMeshEntries,
} from './crowd-settings.js';

export const CROWD_RENDERER = 'skeletalMeshes';

/** A slot and the particle that takes it or leaves it. */
export interface SlotEvent {
  slot: number;
  /** Counts the slot's holders, so the two together name one character for good. */
  generation: number;
  /** The particle's. */
  id: number;
}

/** What follows a crowd's members from tick to tick. Each comes with the method of `Crowd` that first needs it. */
export interface MemberFollower {
  /** The kernel has written the records, each at its particle's index. The pool is still the last tick's. */
  onRecords?(batch: CrowdBatch): void;
  /** The pool is assigned, or was emptied. No listener has been called yet. */
  onAssigned(batch: CrowdBatch): void;
  /** The pool's own listeners have been called. */
  afterListeners(onError: (thrown: unknown) => void): void;
}

const statesBySystem = new WeakMap<ParticleSystem, CrowdState[]>();

/** What game code has given one skeletal renderer of one system. It outlasts the system's stays in a world. */
export class CrowdState {
  /** While the system is in a world. */
  batch: CrowdBatch | undefined;
  readonly listeners = new Listeners();
  readonly followers: MemberFollower[] = [];
  readonly animations: readonly AnimationEntry[] | undefined;
  /** These three take effect in the next post system tick. */
  enabled: boolean;
  limit: number;
  meshes: readonly MeshEntry[];
  /** By slot, as the last batch left them. */
  generations: Uint32Array | undefined;

  private constructor(
    readonly system: ParticleSystem,
    /** Its emitter's place in the system. */
    readonly emitter: number,
    settings: CrowdSettings,
  ) {
    this.enabled = settings.enabled;
    this.limit = settings.limit ?? system.emitter(emitter).definition.settings.capacity;
    this.meshes = toMeshEntries('meshes', settings.meshes);
    this.animations = toAnimationEntries('animations', settings.animations);
  }

  /** Every model that a member may show now: those that are drawn, and those that are listed. */
  get models(): Model[] {
    const entries = [...(this.batch?.meshTable.entries ?? []), ...this.meshes];
    return entries.flatMap((entry) => entry?.model ?? []);
  }

  /** In the order of the system's emitters and their renderers, in which batches are made too. */
  static allOf(system: ParticleSystem): readonly CrowdState[] {
    const states =
      statesBySystem.get(system) ??
      system.handles.flatMap(({ definition, index }) =>
        definition.settings.render
          .filter(({ name }) => name === CROWD_RENDERER)
          .map(({ settings }) => new CrowdState(system, index, settings as CrowdSettings)),
      );
    statesBySystem.set(system, states);
    return states;
  }
}
