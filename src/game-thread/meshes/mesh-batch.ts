import {
  type BatchDescription,
  MESH_LOOK,
  MESH_OPCODE,
  MOVING_MESH,
  RESTING_MESH,
} from '../../shared/meshes/mesh-records.js';
import { MESH_BATCH_PROXY } from '../../shared/meshes/proxy-names.js';
import { MOTION, POSE } from '../../shared/pose.js';
import { type BatchStyle, useStyle } from '../appearance/batch-style.js';
import { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import type { SnapshotChannel } from '../core/handoff/snapshot-channel.js';
import { useMaterial } from '../materials/use.js';
import type { Finish } from './material-family.js';
import type { StaticMesh } from './static-mesh.js';

/** A mesh rests after this many ticks without a move, so that one that stops and goes is not sent by command each time. */
export const TICKS_TO_REST = 20;

/** A mesh's place in a batch. */
export interface Seat {
  readonly batch: MeshBatch;
  readonly mesh: StaticMesh;
  /** Names the mesh to the proxy. It is never given out again. */
  readonly slot: number;
  readonly finish: Finish;
  /** How the renderer has the mesh. */
  state: 'absent' | 'resting' | 'moving';
  movedTick: number;
}

const motion = new Float64Array(MOTION.stride);

/** The meshes of one style. It visits only those that changed, and those that moved a moment ago. */
export class MeshBatch extends Component {
  readonly proxy = MESH_BATCH_PROXY;
  private readonly seats = new Set<Seat>();
  private nextSlot = 0;
  private readonly movers = new Set<Seat>();
  /** Seats that may need another state, or to be sent again. */
  private readonly pending = new Set<Seat>();
  private readonly lifted: number[] = [];
  private description!: BatchDescription;
  private formerMaterials: ReturnType<typeof useMaterial>[] = [];
  private channel!: SnapshotChannel;
  private moversDue = false;
  private lastMoveTick = 0;
  private stopWatching: (() => void) | undefined;

  /** `former` is how the first mesh was drawn before it came here. */
  constructor(
    private readonly style: BatchStyle,
    public former: BatchStyle | undefined,
  ) {
    super();
  }

  override onAdd(link: ComponentLink): void {
    const { former } = this;
    this.formerMaterials = former?.materials.map((material) => useMaterial(link, material)) ?? [];
    const materials = this.formerMaterials.map(({ id }) => id);
    this.description = useStyle(link, this.style, former && { materials, castShadow: former.castShadow }).description;
    this.channel = link.openChannel(`the moving meshes of "${this.style.model.name}"`);
  }

  override describe(): BatchDescription {
    return this.description;
  }

  join(mesh: StaticMesh, finish: Finish): Seat {
    const seat: Seat = { batch: this, mesh, slot: this.nextSlot++, finish, state: 'absent', movedTick: -TICKS_TO_REST };
    this.seats.add(seat);
    this.refresh(seat);
    return seat;
  }

  leave(seat: Seat): void {
    this.setState(seat, 'absent');
    this.pending.delete(seat);
    this.seats.delete(seat);
    this.markChanged();
  }

  /** Notes a change of colour or visibility. */
  refresh(seat: Seat): void {
    if (seat.state === 'moving') this.moversDue = true;
    this.pending.add(seat);
    this.markChanged();
  }

  move(seat: Seat): void {
    if (seat.state === 'absent') return;
    seat.movedTick = this.lastMoveTick = (this.link as ComponentLink).world.tick;
    if (seat.state === 'moving') this.moversDue = true;
    else this.pending.add(seat);
    this.markChanged();
  }

  override publish(link: ComponentLink, fresh: boolean): void {
    if (fresh) this.startOver(link);
    const restedTick = link.world.tick - TICKS_TO_REST;
    for (const seat of this.movers) if (seat.movedTick <= restedTick) this.pending.add(seat);
    if (this.pending.size > 0 || this.lifted.length > 0) this.writeCommands(link, restedTick);
    if (this.moversDue) this.writeMovers(link);
    this.watchMovers(link);
  }

  private startOver(link: ComponentLink): void {
    // The proxy holds on to them for as long as it needs them.
    for (const material of this.formerMaterials.splice(0)) link.release(material);
    this.former = undefined;
    for (const seat of this.seats) {
      if (seat.state !== 'resting') continue;
      seat.state = 'absent';
      this.pending.add(seat);
    }
    this.lifted.length = 0;
  }

  private writeCommands(link: ComponentLink, restedTick: number): void {
    const { pending, lifted } = this;
    for (const seat of pending) {
      const { shown } = seat.mesh;
      const moves = shown && seat.state !== 'absent' && seat.movedTick > restedTick;
      this.setState(seat, moves ? 'moving' : 'absent');
      if (moves || !shown) pending.delete(seat);
    }
    if (lifted.length > 0) {
      const pointer = link.command(MESH_OPCODE.lift, lifted.length * 8);
      link.heap.f64.set(lifted, pointer / 8);
      lifted.length = 0;
    }
    if (pending.size === 0) return;
    let record = link.command(MESH_OPCODE.rest, pending.size * RESTING_MESH.stride * 8) / 8;
    const { f64 } = link.heap;
    for (const seat of pending) {
      // Through a motion record, so that the mesh's next move starts from here.
      seat.mesh.writeMotion(motion, 0);
      f64[record + RESTING_MESH.slot] = seat.slot;
      for (let index = 0; index < POSE.stride; index++) {
        f64[record + RESTING_MESH.pose + index] = motion[MOTION.current + index];
      }
      writeLook(seat, f64, record + RESTING_MESH.look);
      seat.state = 'resting';
      record += RESTING_MESH.stride;
    }
    pending.clear();
  }

  private writeMovers({ heap }: ComponentLink): void {
    const bytes = this.movers.size * MOVING_MESH.stride * 8;
    let record = this.channel.begin(bytes) / 8;
    const { f64 } = heap;
    for (const seat of this.movers) {
      seat.mesh.writeMotion(f64, record + MOVING_MESH.motion);
      writeLook(seat, f64, record + MOVING_MESH.look);
      record += MOVING_MESH.stride;
    }
    this.channel.commit(bytes);
    this.moversDue = false;
  }

  /** When the last mover stops, nothing else would ask for the publication that lays it to rest. */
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

  private setState(seat: Seat, state: 'absent' | 'moving'): void {
    if (seat.state === state) return;
    if (seat.state === 'resting') this.lifted.push(seat.slot);
    if (state === 'moving') this.movers.add(seat);
    if (state === 'moving' || this.movers.delete(seat)) this.moversDue = true;
    seat.state = state;
  }
}

function writeLook({ mesh: { color, seed }, finish }: Seat, values: Float64Array, offset: number): void {
  for (let channel = 0; channel < 4; channel++) {
    values[offset + MESH_LOOK.color + channel] = color[channel] * finish.color[channel];
  }
  values[offset + MESH_LOOK.roughness] = finish.roughness;
  values[offset + MESH_LOOK.metalness] = finish.metalness;
  values[offset + MESH_LOOK.seed] = seed;
}
