import { Matrix4, Vector3 } from 'three';
import { checkBoolean, checkNumber, invalid } from '../../../shared/check.js';
import { TwinloopError } from '../../../shared/errors.js';
import { meshOf } from '../../../shared/skeletal/crowd.js';
import type { Model } from '../../assets/model.js';
import type { Material } from '../../materials/index.js';
import type { ParticleSystem } from '../runtime/particle-system.js';
import type { CrowdBatch, SlotEvent } from './crowd-batch.js';
import { type CrowdMeshInput, checkClips, LIMIT_RULE, toMeshEntries } from './crowd-settings.js';
import type { MemberReader } from './member-reader.js';
import { NO_SLOT } from './slot-pool.js';

/** The holder of a slot, as the last post system tick left it. */
export interface CrowdMember extends SlotEvent {
  meshIndex: number;
  model: Model;
  materials: readonly Material[];
  /** None at rest. */
  clip: string | undefined;
  /** Seconds into the clip. */
  time: number;
}

const bone = new Matrix4();
const socket = new Matrix4();

/** @internal The crowds of each system that is in a world, in the order of its emitters and their renderers. */
export const CROWDS = new WeakMap<ParticleSystem, Crowd[]>();

/**
 * The pool of a `skeletalMeshes` renderer in a system that is in a world. With several, `index` says which.
 *
 * @example
 * const crowd = crowdOf(world.add(new ParticleSystem([soldiers])));
 * crowd.onAcquire(({ id }) => world.emit('spawned', id));
 */
export function crowdOf(system: ParticleSystem, index = 0): Crowd {
  const crowds = CROWDS.get(system) ?? [];
  if (crowds.length > 0) return crowds[checkNumber('index', index, { ...LIMIT_RULE, max: crowds.length - 1 })];
  const expected = 'a ParticleSystem that is in a world and has a skeletalMeshes renderer';
  throw invalid('the argument of crowdOf()', expected, system);
}

/** The characters of one skeletal renderer. What is set here takes effect in the next post system tick. */
export class Crowd {
  /** @internal */
  constructor(
    private readonly batch: CrowdBatch,
    private readonly reader: MemberReader,
  ) {}

  /** How many slots are held. */
  get count(): number {
    return this.batch.assigner.pool.held;
  }

  /** How many slots exist, idle ones included. */
  get poolSize(): number {
    return this.batch.assigner.pool.size;
  }

  /** Whether a clip is still being baked. Those who play it are at rest meanwhile. */
  get baking(): boolean {
    return this.batch.meshTable.entries.some((entry) => entry?.clips.baking);
  }

  get enabled(): boolean {
    return this.batch.wanted.enabled;
  }

  set enabled(enabled: boolean) {
    this.batch.wanted.enabled = checkBoolean('enabled', enabled);
  }

  get limit(): number {
    return this.batch.wanted.limit;
  }

  set limit(limit: number) {
    this.batch.wanted.limit = checkNumber('limit', limit, LIMIT_RULE);
  }

  /** Replaces the mesh list. */
  setMeshes(meshes: readonly CrowdMeshInput[]): void {
    const entries = toMeshEntries('setMeshes()', meshes);
    checkClips(entries, this.batch.meshTable.animations);
    this.batch.wanted.meshes = entries;
  }

  /** Calls `callback` for each particle that takes a slot, once the pool is assigned. Returns a function that stops it. */
  onAcquire(callback: (event: SlotEvent) => void): () => void {
    return this.batch.listeners.add('acquire', callback);
  }

  /** The same for each that loses its slot. A tick's releases come before its acquisitions. */
  onRelease(callback: (event: SlotEvent) => void): () => void {
    return this.batch.listeners.add('release', callback);
  }

  /** The slots that are held, in rising order. */
  slots(): number[] {
    const slots: number[] = [];
    for (let slot = 0; slots.length < this.count; slot++) if (this.isHeld(slot)) slots.push(slot);
    return slots;
  }

  /** The slot that a particle holds. It searches, so keep what `onAcquire` gives if you need many. */
  slotOf(id: number): number | undefined {
    const slot = this.batch.assigner.ids.findIndex((holder, index) => holder === id && this.isHeld(index));
    return slot < 0 ? undefined : slot;
  }

  /** None if the slot is not held. */
  member(slot: number): CrowdMember | undefined {
    if (!this.isHeld(slot)) return undefined;
    const { pool, ids } = this.batch.assigner;
    const { model, materials } = this.reader.resolvedMeshOf(slot);
    const { clip, time } = this.reader.playbackOf(slot);
    const meshIndex = meshOf(this.reader.clipCodeOf(slot));
    const generation = pool.generations[slot];
    return { slot, generation, id: ids[slot], meshIndex, model, materials, clip: clip?.name, time };
  }

  /** The matrix from a holder's model to the world. */
  getMatrix(slot: number, target = new Matrix4()): Matrix4 {
    if (this.isHeld(slot)) return this.reader.matrixOf(slot, target);
    throw new TwinloopError('INVALID_ARGUMENT', `no particle holds slot ${slot}. crowd.slots() lists the held ones.`);
  }

  /** The matrix from one of a holder's bones, or any other node, to the world. */
  getSocketMatrix(slot: number, name: string, target = new Matrix4()): Matrix4 {
    this.getMatrix(slot, socket);
    const node = this.reader.resolvedMeshOf(slot).model.nodeIndex(name);
    return target.multiplyMatrices(socket, bone.fromArray(this.reader.poseOf(slot).matrices, node * 16));
  }

  getSocketPosition(slot: number, name: string, target = new Vector3()): Vector3 {
    return target.setFromMatrixPosition(this.getSocketMatrix(slot, name, socket));
  }

  private isHeld(slot: number): boolean {
    return this.batch.assigner.indices[slot] > NO_SLOT;
  }
}
