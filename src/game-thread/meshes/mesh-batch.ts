import {
  type BatchDescription,
  MESH_OPCODE,
  MESH_SURFACE,
  MOVING_MESH,
  RESTING_MESH,
} from '../../shared/meshes/mesh-records.js';
import { MESH_BATCH_PROXY } from '../../shared/meshes/proxy-names.js';
import { MOTION, POSE } from '../../shared/pose.js';
import type { Appearance } from '../appearance/appearance.js';
import { AppearanceBinding } from '../appearance/appearance-binding.js';
import { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import type { SnapshotChannel } from '../core/handoff/snapshot-channel.js';
import { serialOf } from '../values/serial.js';
import { type FamilyMember, NEUTRAL_FINISH, withNeutralFinish } from './material-family.js';
import type { StaticMesh } from './static-mesh.js';

/** A mesh rests after this many ticks without a move, so that one that stops and goes is not sent by command each time. */
export const TICKS_TO_REST = 20;

/** A mesh's place in a batch. */
export interface BatchEntry {
  readonly batch: MeshBatch;
  readonly mesh: StaticMesh;
  /** Names the mesh to the proxy. It is never given out again. */
  readonly slot: number;
  /** Its material's place in a family, if the batch draws one. */
  readonly member: FamilyMember | undefined;
  /** How the renderer has the mesh. */
  state: 'absent' | 'resting' | 'moving';
  movedTick: number;
}

const motion = new Float64Array(MOTION.stride);

/** The batch that all meshes of an equal appearance share, or with `member`, all whose materials are of its family. */
export function useMeshBatch(
  link: ComponentLink,
  appearance: Appearance,
  member: FamilyMember | undefined,
  former: Appearance | undefined,
): MeshBatch {
  const { model, materials, castShadow, receiveShadow, boundsMargin, paint } = appearance;
  const materialKey = member?.key ?? materials.map(serialOf);
  const key = `meshes ${serialOf(model)} ${materialKey} ${castShadow} ${receiveShadow} ${boundsMargin} ${paint && serialOf(paint)}`;
  return link.use(key, () => {
    if (!member) return new MeshBatch(appearance, former);
    const neutral = withNeutralFinish(member, materials);
    return new MeshBatch({ ...appearance, materials: neutral }, former && { ...former, materials: neutral });
  });
}

/** The meshes of one appearance. It visits only those that changed, and those that moved a moment ago. */
export class MeshBatch extends Component {
  readonly proxy = MESH_BATCH_PROXY;
  binding!: AppearanceBinding;
  private readonly entries = new Set<BatchEntry>();
  private nextSlot = 0;
  private readonly movers = new Set<BatchEntry>();
  /** Entries that may need another state, or to be sent again. */
  private readonly pending = new Set<BatchEntry>();
  /** The slots of meshes that have stopped resting. */
  private readonly removedSlots: number[] = [];
  private channel!: SnapshotChannel;
  private moversDue = false;
  private lastMoveTick = 0;
  private stopWatching: (() => void) | undefined;

  /** `former` is how the first mesh was drawn before it came here. */
  constructor(
    private readonly appearance: Appearance,
    private former: Appearance | undefined,
  ) {
    super();
  }

  override onAdd(link: ComponentLink): void {
    this.binding = new AppearanceBinding(link, this.appearance, this.former);
    this.former = undefined;
    this.channel = link.openChannel(`the moving meshes of "${this.appearance.model.name}"`);
  }

  override describe(): BatchDescription {
    return this.binding.description;
  }

  add(mesh: StaticMesh, member: FamilyMember | undefined): BatchEntry {
    const entry: BatchEntry = {
      batch: this,
      mesh,
      slot: this.nextSlot++,
      member,
      state: 'absent',
      movedTick: -TICKS_TO_REST,
    };
    this.entries.add(entry);
    this.refresh(entry);
    return entry;
  }

  remove(entry: BatchEntry): void {
    this.setState(entry, 'absent');
    this.pending.delete(entry);
    this.entries.delete(entry);
    this.markChanged();
  }

  /** Notes a change of colour or visibility. */
  refresh(entry: BatchEntry): void {
    if (entry.state === 'moving') this.moversDue = true;
    this.pending.add(entry);
    this.markChanged();
  }

  move(entry: BatchEntry): void {
    if (entry.state === 'absent') return;
    entry.movedTick = this.lastMoveTick = (this.link as ComponentLink).world.tick;
    if (entry.state === 'moving') this.moversDue = true;
    else this.pending.add(entry);
    this.markChanged();
  }

  override publish(link: ComponentLink, fresh: boolean): void {
    if (fresh) this.resendAll();
    const restedTick = link.world.tick - TICKS_TO_REST;
    for (const entry of this.movers) if (entry.movedTick <= restedTick) this.pending.add(entry);
    if (this.pending.size > 0 || this.removedSlots.length > 0) this.writeCommands(link, restedTick);
    if (this.moversDue) this.writeMovers(link);
    this.watchMovers(link);
  }

  private resendAll(): void {
    this.binding.markPublished();
    for (const entry of this.entries) {
      if (entry.state !== 'resting') continue;
      entry.state = 'absent';
      this.pending.add(entry);
    }
    this.removedSlots.length = 0;
  }

  private writeCommands(link: ComponentLink, restedTick: number): void {
    const { pending, removedSlots } = this;
    for (const entry of pending) {
      const { shown } = entry.mesh;
      const moves = shown && entry.state !== 'absent' && entry.movedTick > restedTick;
      this.setState(entry, moves ? 'moving' : 'absent');
      if (moves || !shown) pending.delete(entry);
    }
    if (removedSlots.length > 0) {
      const pointer = link.command(MESH_OPCODE.remove, removedSlots.length * 8);
      link.heap.f64.set(removedSlots, pointer / 8);
      removedSlots.length = 0;
    }
    if (pending.size === 0) return;
    let record = link.command(MESH_OPCODE.add, pending.size * RESTING_MESH.stride * 8) / 8;
    const { f64 } = link.heap;
    for (const entry of pending) {
      // Through a motion record, so that the mesh's next move starts from here.
      entry.mesh.writeMotion(motion, 0);
      f64[record + RESTING_MESH.slot] = entry.slot;
      for (let index = 0; index < POSE.stride; index++) {
        f64[record + RESTING_MESH.pose + index] = motion[MOTION.current + index];
      }
      writeSurface(entry, f64, record + RESTING_MESH.surface);
      entry.state = 'resting';
      record += RESTING_MESH.stride;
    }
    pending.clear();
  }

  private writeMovers({ heap }: ComponentLink): void {
    const bytes = this.movers.size * MOVING_MESH.stride * 8;
    let record = this.channel.begin(bytes) / 8;
    const { f64 } = heap;
    for (const entry of this.movers) {
      entry.mesh.writeMotion(f64, record + MOVING_MESH.motion);
      writeSurface(entry, f64, record + MOVING_MESH.surface);
      record += MOVING_MESH.stride;
    }
    this.channel.commit(bytes);
    this.moversDue = false;
  }

  /** When the last mover stops, nothing else would ask for the publication that sends it as resting. */
  private watchMovers(link: ComponentLink): void {
    if (this.movers.size > 0) {
      this.stopWatching ??= link.on('endOfTick', this.checkRest);
    } else {
      this.stopWatching?.();
      this.stopWatching = undefined;
    }
  }

  private readonly checkRest = (): void => {
    if ((this.link as ComponentLink).world.tick - this.lastMoveTick >= TICKS_TO_REST) this.markChanged();
  };

  private setState(entry: BatchEntry, state: 'absent' | 'moving'): void {
    if (entry.state === state) return;
    if (entry.state === 'resting') this.removedSlots.push(entry.slot);
    if (state === 'moving') this.movers.add(entry);
    if (state === 'moving' || this.movers.delete(entry)) this.moversDue = true;
    entry.state = state;
  }
}

function writeSurface({ mesh: { color, seed }, member }: BatchEntry, values: Float64Array, offset: number): void {
  const finish = member ?? NEUTRAL_FINISH;
  for (let channel = 0; channel < 4; channel++) {
    values[offset + MESH_SURFACE.color + channel] = color[channel] * finish.color[channel];
  }
  values[offset + MESH_SURFACE.roughness] = finish.roughness;
  values[offset + MESH_SURFACE.metalness] = finish.metalness;
  values[offset + MESH_SURFACE.seed] = seed;
}
