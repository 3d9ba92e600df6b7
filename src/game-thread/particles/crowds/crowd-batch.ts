import { Matrix4 } from 'three';
import type { TwinloopError } from '../../../shared/errors.js';
import { CLIP_CODE, CROWD_FRAME, type CrowdDescription, meshOf } from '../../../shared/skeletal/crowd.js';
import { CROWD_PROXY } from '../../../shared/skeletal/proxy-names.js';
import { Component } from '../../core/component.js';
import type { ComponentLink } from '../../core/component-link.js';
import type { SnapshotChannel } from '../../core/handoff/snapshot-channel.js';
import { addRayTarget } from '../../raycast/ray-targets.js';
import { ID } from '../effect/attributes.js';
import type { ParticleRendererInstance, RenderedEmitter } from '../runtime/renderer.js';
import { type CrowdSettings, type MeshEntry, MOST_ANIMATIONS } from './crowd-settings.js';
import type { CrowdState, SlotEvent } from './crowd-state.js';
import type { PrivateAttributes } from './member-kernel.js';
import { MemberReader } from './member-reader.js';
import { MemberRecords } from './member-records.js';
import { MeshTable, type ResolvedMesh } from './mesh-table.js';
import { SlotAssigner, type SlotListener } from './slot-assigner.js';

/** The kernel writes four records at a time. */
const SPARE_RECORDS = 3;
const floatBits = new Float32Array(1);
const intBits = new Int32Array(floatBits.buffer);

/** One skeletal renderer of one running emitter: it assigns the pool, and publishes the holders' records. */
export class CrowdBatch extends Component implements ParticleRendererInstance, SlotListener {
  readonly proxy = CROWD_PROXY;
  readonly records: MemberRecords;
  readonly assigner: SlotAssigner;
  readonly reader = new MemberReader(this);
  meshTable!: MeshTable;
  /** By slot, where its record is among those that start at `placesStart`. */
  places: Int32Array;
  /** A kernel never writes over the records that were last published, so they can be read until the next assignment. */
  placesStart = 0;
  /** The reach of the meshes that the emitter's bounds were measured with. */
  boundedReach = 0;
  /** By particle, the slot that it holds. */
  readonly slots: Float32Array;
  /** Whether the pool was assigned in the last tick. The pool of a hidden or complete emitter is not. */
  isDrawn = false;
  /** False from the kernel until the pool is assigned, while the holders' records are still the last tick's. */
  isAssigned = false;
  /** The origin that they are measured from in world space, which may move before the next assignment. */
  private readonly assignedFrame = new Matrix4();
  private enabled: boolean;
  private meshes: readonly MeshEntry[];
  private compactPlaces: Int32Array | undefined;
  private channels!: { frame: SnapshotChannel; members: SnapshotChannel };
  /** Kept until the pool is assigned, so that a listener sees a finished state. */
  private readonly events: Record<'acquire' | 'release', SlotEvent[]> = { acquire: [], release: [] };
  private shownCount = 0;
  private readonly due = { frame: true, meshes: true };
  private readonly report = (error: TwinloopError) => this.link?.report(error);

  constructor(
    readonly emitter: RenderedEmitter,
    readonly settings: CrowdSettings,
    private readonly own: PrivateAttributes,
    private readonly state: CrowdState,
  ) {
    super();
    const { capacity } = emitter;
    const { f32, u32 } = emitter.link.heap;
    const spanOf = (column: Parameters<RenderedEmitter['column']>[0]) => {
      const [first] = emitter.column(column).offsets;
      return [first, first + capacity];
    };
    this.enabled = state.enabled;
    this.meshes = state.meshes;
    this.records = new MemberRecords(emitter, own, settings);
    this.slots = f32.subarray(...spanOf(own.slot));
    const newborn = settings.onlyNewborn ? f32.subarray(...spanOf(own.newborn)) : undefined;
    const selections = f32.subarray(...spanOf(own.selection));
    const ids = u32.subarray(...spanOf(ID));
    this.assigner = new SlotAssigner(capacity, { ids, slots: this.slots, selections, newborn }, this);
    this.places = this.assigner.indices;
    if (state.generations) this.assigner.pool.generations.set(state.generations);
  }

  override onAdd(link: ComponentLink): void {
    const { emitter, state } = this;
    const owner = `the crowd of emitter "${emitter.name}"`;
    this.channels = { frame: link.openChannel(owner), members: link.openChannel(owner) };
    this.channels.frame.resize(CROWD_FRAME.stride * 8);
    this.channels.members.resize((emitter.capacity + SPARE_RECORDS) * emitter.recordWords * 4);
    this.meshTable = new MeshTable(link, emitter.system, this.settings, state.animations);
    this.meshTable.fill(this.meshes, (error) => {
      throw error;
    });
    addRayTarget(link, this.reader);
    state.batch = this;
    state.generations = this.assigner.pool.generations;
    link.defer(() => {
      state.batch = undefined;
    });
  }

  override describe(): CrowdDescription {
    const { crossFade, culling } = this.settings;
    const { capacity, link } = this.emitter;
    return { layout: this.records.layout, capacity, dt: link.world.dt, crossFade, culling };
  }

  override publish(link: ComponentLink, fresh: boolean): void {
    const { due, channels } = this;
    if (fresh || due.meshes) link.send(this.meshTable.describe());
    if (due.frame) {
      const frame = channels.frame.begin(CROWD_FRAME.stride * 8) / 8;
      this.emitter.writeFrame(link.heap.f64, frame + CROWD_FRAME.motion);
      link.heap.f64[frame + CROWD_FRAME.step] = this.records.step;
      channels.frame.commit(CROWD_FRAME.stride * 8);
    }
    due.frame = due.meshes = false;
  }

  beginRecords(): number {
    floatBits[0] = this.boundedReach = this.meshTable.reach;
    this.emitter.setUniform(this.own.modelReach, intBits[0]);
    const pointer = this.channels.members.begin(0);
    this.records.start = pointer / 4;
    this.isAssigned = false;
    return pointer;
  }

  endRecords(): void {
    for (const follower of this.state.followers) follower.onRecords?.(this);
  }

  postSystemTick(dt: number): void {
    const { assigner, settings, state } = this;
    const { count, link } = this.emitter;
    const { time } = link.world;
    if (dt !== this.records.step) this.frameChanged();
    this.records.step = dt;
    this.applyChanges();
    if (settings.byId) assigner.assignById(count, state.limit, time);
    else assigner.assignInOrder(count, state.limit, time);
    // The margin is for the rounding in a sum of steps.
    assigner.pool.shrink(time - settings.idleTimeout + 1e-6, state.limit);
    const { held } = assigner.pool;
    this.places = assigner.indices;
    this.placesStart = this.records.start;
    if (this.emitter.space === 'world') this.emitter.getFrameMatrix(this.assignedFrame);
    if (held < count) {
      this.places = this.compactPlaces ??= new Int32Array(this.emitter.capacity);
      this.records.compact(this.slots, held, this.places);
    }
    this.isDrawn = this.isAssigned = true;
    this.show(held);
  }

  /** From the frame of the holders' records to the world. */
  getFrameMatrix(target: Matrix4): Matrix4 {
    return this.emitter.space === 'world' ? target.copy(this.assignedFrame) : this.emitter.getFrameMatrix(target);
  }

  frameChanged(): void {
    this.due.frame = true;
    this.markChanged();
  }

  complete(): void {
    this.assigner.clear();
    this.isDrawn = this.isAssigned = false;
    this.show(0);
  }

  dispose(): void {
    try {
      this.complete();
    } finally {
      this.emitter.link.release(this);
    }
  }

  isEligible(selection: number): boolean {
    if (!this.enabled || selection < 0) return false;
    return this.meshTable.entries[Math.floor(selection / MOST_ANIMATIONS)] !== undefined;
  }

  applySelection(index: number, selection: number, isNew: boolean): void {
    const { records } = this;
    const { clipCodes, clips, model } = this.meshTable.entries[Math.floor(selection / MOST_ANIMATIONS)] as ResolvedMesh;
    const animation = Math.min(Math.floor(selection % MOST_ANIMATIONS), clipCodes.length - 1);
    const clip = clipCodes[animation] & CLIP_CODE.clipMask;
    clips.request(clip);
    const restart = this.state.animations?.[animation]?.restart ?? false;
    const duration = model.clips[clip - 1]?.duration ?? 0;
    const sharesClips = this.meshTable.entries[meshOf(records.clipCodeAt(index))]?.model.clips === model.clips;
    records.setClipCode(index, clipCodes[animation], duration, restart, !isNew, sharesClips);
    // A fade that began on another mesh goes on with this one's frames.
    clips.request(records.fadingClipAt(index));
  }

  onSlot(event: 'acquire' | 'release', slot: number): void {
    if (!this.state.listeners.has(event)) return;
    const { pool, ids } = this.assigner;
    this.events[event].push({ slot, generation: pool.generations[slot], id: ids[slot] });
  }

  private applyChanges(): void {
    const { state, meshTable } = this;
    const refills = state.meshes !== this.meshes || meshTable.stale;
    if (refills || state.enabled !== this.enabled) this.assigner.revisitAll();
    this.enabled = state.enabled;
    this.meshes = state.meshes;
    meshTable.driveMaterials(this.report);
    if (!refills) return;
    meshTable.fill(this.meshes, this.report);
    this.due.meshes = true;
    this.markChanged();
  }

  private show(count: number): void {
    if (count > 0 || this.shownCount > 0) this.channels.members.commit(count * this.records.layout.stride * 4);
    this.shownCount = count;
    const { events, state } = this;
    for (const follower of state.followers) follower.onAssigned(this);
    if (events.release.length + events.acquire.length + state.followers.length > 0) this.callListeners();
  }

  /** Releases come first, so that a listener never sees a slot with two holders. All are called even if one throws. */
  private callListeners(): void {
    const { listeners, followers } = this.state;
    const thrown: unknown[] = [];
    const onError = (error: unknown) => thrown.push(error);
    const [released, acquired] = [this.events.release.splice(0), this.events.acquire.splice(0)];
    for (const event of released) listeners.call('release', event, onError);
    for (const event of acquired) listeners.call('acquire', event, onError);
    for (const follower of followers) follower.afterListeners(onError);
    if (thrown.length > 0) throw thrown[0];
  }
}
