import type { TwinloopError } from '../../../shared/errors.js';
import { Listeners } from '../../../shared/listeners.js';
import { MOTION } from '../../../shared/pose.js';
import { CLIP_CODE, type CrowdDescription } from '../../../shared/skeletal/crowd.js';
import { CROWD_PROXY } from '../../../shared/skeletal/proxy-names.js';
import { Component } from '../../core/component.js';
import type { ComponentLink } from '../../core/component-link.js';
import type { SnapshotChannel } from '../../core/handoff/snapshot-channel.js';
import { ID } from '../effect/attributes.js';
import type { ParticleRendererInstance, RenderedEmitter } from '../runtime/renderer.js';
import { type AnimationEntry, type CrowdSettings, type MeshEntry, MOST_ANIMATIONS } from './crowd-settings.js';
import type { PrivateAttributes } from './member-kernel.js';
import { MemberRecords } from './member-records.js';
import { MeshTable, type ResolvedMesh } from './mesh-table.js';
import { SlotAssigner, type SlotListener } from './slot-assigner.js';

/** A slot and the particle that takes it or leaves it. */
export interface SlotEvent {
  slot: number;
  /** Counts the slot's holders, so the two together name one character for good. */
  generation: number;
  /** The particle's. */
  id: number;
}

/** The kernel writes four records at a time. */
const SPARE_RECORDS = 3;
const floatBits = new Float32Array(1);
const intBits = new Int32Array(floatBits.buffer);

/** One skeletal renderer of one running emitter: it assigns the pool, and publishes the holders' records. */
export class CrowdBatch extends Component implements ParticleRendererInstance, SlotListener {
  readonly proxy = CROWD_PROXY;
  readonly records: MemberRecords;
  readonly assigner: SlotAssigner;
  readonly listeners = new Listeners();
  /** What game code has asked for. It takes effect in the next post system tick. */
  readonly wanted: { enabled: boolean; limit: number; meshes: readonly MeshEntry[] };
  meshTable!: MeshTable;
  /** By slot, where its record is. */
  places: Int32Array;
  /** The reach of the meshes that the emitter's bounds were measured with. */
  boundedReach = 0;
  private enabled: boolean;
  private meshes: readonly MeshEntry[];
  private readonly slots: Float32Array;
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
    meshes: readonly MeshEntry[],
    private readonly animations: readonly AnimationEntry[] | undefined,
  ) {
    super();
    const { capacity } = emitter;
    const { f32, u32 } = emitter.link.heap;
    const spanOf = (column: Parameters<RenderedEmitter['column']>[0]) => {
      const [first] = emitter.column(column).offsets;
      return [first, first + capacity];
    };
    this.enabled = settings.enabled;
    this.meshes = meshes;
    this.wanted = { enabled: settings.enabled, limit: settings.limit ?? capacity, meshes };
    this.records = new MemberRecords(emitter, own, settings);
    this.slots = f32.subarray(...spanOf(own.slot));
    const newborn = settings.onlyNewborn ? f32.subarray(...spanOf(own.newborn)) : undefined;
    const selections = f32.subarray(...spanOf(own.selection));
    const ids = u32.subarray(...spanOf(ID));
    this.assigner = new SlotAssigner(capacity, { ids, slots: this.slots, selections, newborn }, this);
    this.places = this.assigner.indices;
  }

  override onAdd(link: ComponentLink): void {
    const { emitter } = this;
    const owner = `the crowd of emitter "${emitter.name}"`;
    this.channels = { frame: link.openChannel(owner), members: link.openChannel(owner) };
    this.channels.frame.resize(MOTION.stride * 8);
    this.channels.members.resize((emitter.capacity + SPARE_RECORDS) * emitter.recordWords * 4);
    this.meshTable = new MeshTable(link, emitter.system, this.settings, this.animations);
    this.meshTable.fill(this.meshes, (error) => {
      throw error;
    });
  }

  override describe(): CrowdDescription {
    const { crossFade, culling } = this.settings;
    return { layout: this.records.layout, dt: this.emitter.link.world.dt, crossFade, culling };
  }

  override publish(link: ComponentLink, fresh: boolean): void {
    const { due, channels } = this;
    if (fresh || due.meshes) link.send(this.meshTable.describe());
    if (due.frame) {
      this.emitter.writeFrame(link.heap.f64, channels.frame.begin(MOTION.stride * 8) / 8);
      channels.frame.commit(MOTION.stride * 8);
    }
    due.frame = due.meshes = false;
  }

  beginRecords(): number {
    floatBits[0] = this.boundedReach = this.meshTable.reach;
    this.emitter.setUniform(this.own.modelReach, intBits[0]);
    const pointer = this.channels.members.begin(0);
    this.records.start = pointer / 4;
    return pointer;
  }

  postSystemTick(): void {
    const { assigner, settings, wanted } = this;
    const { count, link } = this.emitter;
    const { time } = link.world;
    this.applyChanges();
    if (settings.byId) assigner.assignById(count, wanted.limit, time);
    else assigner.assignInOrder(count, wanted.limit, time);
    // The margin is for the rounding in a sum of steps.
    assigner.pool.shrink(time - settings.idleTimeout + 1e-6, wanted.limit);
    const { held } = assigner.pool;
    this.places = assigner.indices;
    if (held < count) {
      this.places = this.compactPlaces ??= new Int32Array(this.emitter.capacity);
      this.records.compact(this.slots, held, this.places);
    }
    this.show(held);
  }

  frameChanged(): void {
    this.due.frame = true;
    this.markChanged();
  }

  complete(): void {
    this.assigner.clear();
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
    const { clipCodes, clips, model } = this.meshTable.entries[Math.floor(selection / MOST_ANIMATIONS)] as ResolvedMesh;
    const animation = Math.min(Math.floor(selection % MOST_ANIMATIONS), clipCodes.length - 1);
    const clip = clipCodes[animation] & CLIP_CODE.clipMask;
    clips.request(clip);
    const restart = this.animations?.[animation]?.restart ?? false;
    this.records.setClipCode(index, clipCodes[animation], model.clips[clip - 1]?.duration ?? 0, restart, !isNew);
  }

  onSlot(event: 'acquire' | 'release', slot: number): void {
    if (!this.listeners.has(event)) return;
    const { pool, ids } = this.assigner;
    this.events[event].push({ slot, generation: pool.generations[slot], id: ids[slot] });
  }

  private applyChanges(): void {
    const { wanted, meshTable } = this;
    const refills = wanted.meshes !== this.meshes || meshTable.stale;
    if (refills || wanted.enabled !== this.enabled) this.assigner.revisitAll();
    this.enabled = wanted.enabled;
    this.meshes = wanted.meshes;
    meshTable.driveMaterials(this.report);
    if (!refills) return;
    meshTable.fill(this.meshes, this.report);
    this.due.meshes = true;
    this.markChanged();
  }

  private show(count: number): void {
    if (count > 0 || this.shownCount > 0) this.channels.members.commit(count * this.records.layout.stride * 4);
    this.shownCount = count;
    if (this.events.release.length > 0 || this.events.acquire.length > 0) this.callListeners();
  }

  /** Releases come first, so that a listener never sees a slot with two holders. All are called even if one throws. */
  private callListeners(): void {
    const thrown: unknown[] = [];
    const onError = (error: unknown) => thrown.push(error);
    const [released, acquired] = [this.events.release.splice(0), this.events.acquire.splice(0)];
    for (const event of released) this.listeners.call('release', event, onError);
    for (const event of acquired) this.listeners.call('acquire', event, onError);
    if (thrown.length > 0) throw thrown[0];
  }
}
