import type { HeapViews } from '../../shared/heap-views.js';
import { SKELETAL_MESH_PROXY } from '../../shared/skeletal/proxy-names.js';
import { rigOf } from '../../shared/skeletal/rig.js';
import { POSED_MESH, POSED_OPCODE, type PosedBatchDescription } from '../../shared/skeletal/skeletal-mesh.js';
import type { Appearance } from '../appearance/appearance.js';
import { AppearanceBinding } from '../appearance/appearance-binding.js';
import { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import type { SnapshotChannel } from '../core/handoff/snapshot-channel.js';
import type { PosedStyle } from './posed-style.js';

/** A mesh rests after this many ticks without a change, so that one that stops and goes is not sent by command each time. */
const TICKS_TO_REST = 6;

/** A mesh, as its batch sees it. */
export interface PosedCopy {
  readonly isShown: boolean;
  /** Writes a `POSED_MESH` record but for its row, and then its frames. */
  write(heap: HeapViews, pointer: number, frameCount: 1 | 2): void;
}

/** A mesh's place in a batch. */
export interface PosedEntry {
  readonly batch: PosedBatch;
  readonly copy: PosedCopy;
  /** Of the renderer's table of poses. */
  readonly row: number;
  changedTick: number;
  isListed: boolean;
  isRemoved: boolean;
}

/** The meshes of one style, each in a pose of its own. It visits only those that changed in the last few ticks. */
export class PosedBatch extends Component {
  readonly proxy = SKELETAL_MESH_PROXY;
  binding!: AppearanceBinding;
  /** Whether the renderer is known to have its code and its shaders. */
  isWarm = false;
  private readonly rows: (PosedEntry | undefined)[] = [];
  /** No row before this one is free. */
  private firstFree = 0;
  private readonly listed: PosedEntry[] = [];
  private readonly removedRows: number[] = [];
  private readonly frameBytes: number;
  private channel!: SnapshotChannel;
  private lastChangeTick = 0;
  private stopWatching: (() => void) | undefined;

  /** `former` is how the first mesh was drawn before it came here. */
  constructor(
    readonly style: PosedStyle,
    private former: Appearance | undefined,
  ) {
    super();
    this.frameBytes = rigOf(style.appearance.model).frameFloats * 4;
  }

  override onAdd(link: ComponentLink): void {
    const { appearance } = this.style;
    this.binding = new AppearanceBinding(link, appearance, this.former);
    this.former = undefined;
    this.channel = link.openChannel(`the poses of "${appearance.model.name}"`);
  }

  override describe(): PosedBatchDescription {
    return { ...this.binding.description, factory: this.style.factory, nodeSlots: [...this.style.nodeSlots] };
  }

  add(copy: PosedCopy): PosedEntry {
    const { rows } = this;
    while (rows[this.firstFree]) this.firstFree++;
    const entry = { batch: this, copy, row: this.firstFree, changedTick: 0, isListed: false, isRemoved: false };
    rows[entry.row] = entry;
    this.refresh(entry);
    return entry;
  }

  remove(entry: PosedEntry): void {
    const { rows } = this;
    entry.isRemoved = true;
    rows[entry.row] = undefined;
    while (rows.length > 0 && !rows[rows.length - 1]) rows.pop();
    this.firstFree = Math.min(this.firstFree, entry.row);
    this.removedRows.push(entry.row);
    this.markChanged();
  }

  /** Notes any change of the mesh. */
  refresh(entry: PosedEntry): void {
    entry.changedTick = this.lastChangeTick = (this.link as ComponentLink).world.tick;
    if (!entry.isListed) this.list(entry);
    this.markChanged();
  }

  override publish(link: ComponentLink, fresh: boolean): void {
    if (fresh) {
      this.binding.markPublished();
      this.removedRows.length = 0;
      for (const entry of this.rows) if (entry && !entry.isListed) this.list(entry);
    }
    const resting = this.unlist(link.world.tick - TICKS_TO_REST);
    const { removedRows, listed, channel } = this;
    if (removedRows.length > 0) {
      const pointer = link.command(POSED_OPCODE.remove, removedRows.length * 8);
      link.heap.f64.set(removedRows, pointer / 8);
      removedRows.length = 0;
    }
    if (resting) this.write(link, link.command(POSED_OPCODE.rest, resting.length * this.bytesOf(1)), resting, 1);
    const bytes = listed.length * this.bytesOf(2);
    this.write(link, channel.begin(bytes), listed, 2);
    channel.commit(bytes);
    this.watch(link);
  }

  private list(entry: PosedEntry): void {
    entry.isListed = true;
    this.listed.push(entry);
  }

  /** Takes out of the list those that are gone, hidden or at rest, and returns the last. */
  private unlist(restedTick: number): PosedEntry[] | undefined {
    const { listed } = this;
    let resting: PosedEntry[] | undefined;
    let count = 0;
    for (let index = 0; index < listed.length; index++) {
      const entry = listed[index];
      entry.isListed = false;
      if (entry.isRemoved) continue;
      if (!entry.copy.isShown) {
        this.removedRows.push(entry.row);
      } else if (entry.changedTick <= restedTick) {
        resting ??= [];
        resting.push(entry);
      } else {
        entry.isListed = true;
        listed[count++] = entry;
      }
    }
    listed.length = count;
    return resting;
  }

  private write({ heap }: ComponentLink, first: number, entries: readonly PosedEntry[], frameCount: 1 | 2): void {
    const bytes = this.bytesOf(frameCount);
    for (let index = 0; index < entries.length; index++) {
      const pointer = first + index * bytes;
      heap.f64[pointer / 8 + POSED_MESH.row] = entries[index].row;
      entries[index].copy.write(heap, pointer, frameCount);
    }
  }

  private bytesOf(frameCount: number): number {
    return POSED_MESH.stride * 8 + frameCount * this.frameBytes;
  }

  /** When the last mesh stops, nothing else would ask for the publication that sends it as resting. */
  private watch(link: ComponentLink): void {
    if (this.listed.length > 0) {
      this.stopWatching ??= link.on('endOfTick', this.checkRest);
    } else {
      this.stopWatching?.();
      this.stopWatching = undefined;
    }
  }

  private readonly checkRest = (): void => {
    if ((this.link as ComponentLink).world.tick - this.lastChangeTick >= TICKS_TO_REST) this.markChanged();
  };
}
