import { Matrix4, Vector3 } from 'three';
import { checkBoolean, checkNumber, invalid } from '../../../shared/check.js';
import { TwinloopError } from '../../../shared/errors.js';
import { meshOf } from '../../../shared/skeletal/crowd.js';
import type { Model } from '../../assets/model.js';
import type { Material } from '../../materials/index.js';
import type { SceneComponent } from '../../scene/scene-component.js';
import { ParticleSystem } from '../runtime/particle-system.js';
import type { CrowdBatch } from './crowd-batch.js';
import { type CrowdMeshInput, checkClips, LIMIT_RULE, toMeshEntries } from './crowd-settings.js';
import { CrowdState, type SlotEvent } from './crowd-state.js';
import { type CrowdAttachOptions, MemberAttachments } from './member-attachments.js';
import { type MemberClipEvent, MemberEvents } from './member-events.js';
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
const crowds = new WeakMap<CrowdState, Crowd>();

/**
 * The pool of a system's `skeletalMeshes` renderer. With several, `index` says which. It is the same object for as long
 * as the system lives, and keeps its listeners and settings while the system is in no world.
 *
 * @example
 * const crowd = crowdOf(world.add(new ParticleSystem([soldiers])));
 * crowd.onAcquire(({ id }) => world.emit('spawned', id));
 */
export function crowdOf(system: ParticleSystem, index = 0): Crowd {
  const states = system instanceof ParticleSystem ? CrowdState.allOf(system) : [];
  if (states.length === 0) {
    throw invalid('the argument of crowdOf()', 'a ParticleSystem that has a skeletalMeshes renderer', system);
  }
  const state = states[checkNumber('index', index, { ...LIMIT_RULE, max: states.length - 1 })];
  const crowd = crowds.get(state) ?? new Crowd(state);
  crowds.set(state, crowd);
  return crowd;
}

/** The characters of one skeletal renderer. What is set here takes effect in the next post system tick. */
export class Crowd {
  private attachments: MemberAttachments | undefined;
  private events: MemberEvents | undefined;

  /** @internal */
  constructor(private readonly state: CrowdState) {}

  /** How many slots are held. */
  get count(): number {
    return this.batch?.assigner.pool.held ?? 0;
  }

  /** How many slots exist, idle ones included. */
  get poolSize(): number {
    return this.batch?.assigner.pool.size ?? 0;
  }

  /** Whether a clip is still being baked. Those who play it are at rest meanwhile. */
  get baking(): boolean {
    return this.batch?.meshTable.entries.some((entry) => entry?.clips.baking) ?? false;
  }

  get enabled(): boolean {
    return this.state.enabled;
  }

  set enabled(enabled: boolean) {
    this.state.enabled = checkBoolean('enabled', enabled);
  }

  get limit(): number {
    return this.state.limit;
  }

  set limit(limit: number) {
    this.state.limit = checkNumber('limit', limit, LIMIT_RULE);
  }

  /** Replaces the mesh list. */
  setMeshes(meshes: readonly CrowdMeshInput[]): void {
    const entries = toMeshEntries('setMeshes()', meshes);
    checkClips(entries, this.state.animations);
    this.state.meshes = entries;
  }

  /** Calls `callback` for each particle that takes a slot, once the pool is assigned. Returns a function that stops it. */
  onAcquire(callback: (event: SlotEvent) => void): () => void {
    return this.state.listeners.add('acquire', callback);
  }

  /** The same for each that loses its slot. A tick's releases come before its acquisitions. */
  onRelease(callback: (event: SlotEvent) => void): () => void {
    return this.state.listeners.add('release', callback);
  }

  /**
   * Calls `callback` for each member whose `clip` passes a time, or one of several. Returns a function that stops it.
   *
   * @example
   * crowdOf(horde).onTime('Attack', 0.4, ({ id }) => world.emit('blow', id));
   */
  onTime(
    clip: string | number,
    seconds: number | readonly number[],
    callback: (event: MemberClipEvent) => void,
  ): () => void {
    this.events ??= new MemberEvents(this.state);
    return this.events.onTime(clip, seconds, callback);
  }

  /** Calls `callback` for each member whose clip ends and does not loop. Returns a function that stops it. */
  onFinish(callback: (event: MemberClipEvent) => void): () => void {
    this.events ??= new MemberEvents(this.state);
    return this.events.onFinish(callback);
  }

  /**
   * Has `component` follow the particle with that `id`, or one of its bones, with its own pose as an offset. It is
   * hidden while the particle holds no slot, and leaves the world when that dies. Returns the component.
   *
   * @example
   * const [id] = horde.emitter().spawn(1);
   * crowdOf(horde).attach(id, new PointLight({ color: 'orange' }), { bone: 'hand.r' });
   */
  attach<Attached extends SceneComponent>(id: number, component: Attached, options: CrowdAttachOptions = {}): Attached {
    this.attachments ??= new MemberAttachments(this.state);
    this.attachments.add(id, component, options);
    return component;
  }

  /** The slots that are held, in rising order. */
  slots(): number[] {
    const slots: number[] = [];
    for (let slot = 0; slots.length < this.count; slot++) if (this.isHeld(slot)) slots.push(slot);
    return slots;
  }

  /** The slot that a particle holds. */
  slotOf(id: number): number | undefined {
    const { batch, state } = this;
    const slot = batch?.slots[state.system.handles[state.emitter].indexOf(id)] ?? NO_SLOT;
    return this.isHeld(slot) && batch?.assigner.ids[slot] === id ? slot : undefined;
  }

  /** None if the slot is not held. */
  member(slot: number): CrowdMember | undefined {
    if (!this.isHeld(slot)) return undefined;
    const { assigner, reader } = this.batchOf(slot);
    const record = reader.recordOf(slot);
    const { model, materials } = reader.resolvedMeshOf(record);
    const meshIndex = meshOf(reader.clipCodeOf(record));
    const generation = assigner.pool.generations[slot];
    const clip = reader.clipOf(record)?.name;
    return { slot, generation, id: assigner.ids[slot], meshIndex, model, materials, clip, time: reader.timeOf(record) };
  }

  /** The matrix from a holder's model to the world. */
  getMatrix(slot: number, target = new Matrix4()): Matrix4 {
    const { reader } = this.batchOf(slot);
    return reader.matrixOf(reader.recordOf(slot), target);
  }

  /** The matrix from one of a holder's bones, or any other node, to the world. */
  getSocketMatrix(slot: number, name: string, target = new Matrix4()): Matrix4 {
    const { reader } = this.batchOf(slot);
    const record = reader.recordOf(slot);
    const node = reader.resolvedMeshOf(record).model.nodeIndex(name);
    bone.fromArray(reader.poseOf(record).matrices, node * 16);
    return reader.matrixOf(record, target).multiply(bone);
  }

  getSocketPosition(slot: number, name: string, target = new Vector3()): Vector3 {
    return target.setFromMatrixPosition(this.getSocketMatrix(slot, name, socket));
  }

  private get batch(): CrowdBatch | undefined {
    return this.state.batch;
  }

  private batchOf(slot: number): CrowdBatch {
    if (this.batch && this.isHeld(slot)) return this.batch;
    throw new TwinloopError('INVALID_ARGUMENT', `no particle holds slot ${slot}. crowd.slots() lists the held ones.`);
  }

  private isHeld(slot: number): boolean {
    return (this.batch?.assigner.indices[slot] ?? NO_SLOT) > NO_SLOT;
  }
}
