import { Component } from '../../src/game-thread/core/component.js';
import type { ComponentLink } from '../../src/game-thread/core/component-link.js';
import type { SnapshotChannel } from '../../src/game-thread/core/handoff/snapshot-channel.js';
import { writePattern } from './pattern.js';
import { ASSET_COMMAND, type Digest, PROBE_OPCODE, PROBE_PROXY, type ProbeState } from './probe-format.js';

/** What the probes of a world share. */
export interface ProbeBook {
  digest: Digest;
  lastSeed: number;
  lastCommand: number;
}

/** A component that uses all three ways to the renderer: a snapshot channel, commands and an asset. */
export class Probe extends Component {
  readonly proxy = PROBE_PROXY;
  declare link: ComponentLink;
  private readonly state: ProbeState = { id: 0, notes: 0, recordSeed: 0, recordBytes: 0, assetSeed: 0 };
  private readonly asset = { pointer: 0, bytes: 0, sent: true };
  /** The size of each note that is not published yet. */
  private readonly notes: number[] = [];
  private channel!: SnapshotChannel;

  constructor(private readonly book: ProbeBook) {
    super();
  }

  override onAdd(link: ComponentLink): void {
    this.channel = link.openChannel('a probe');
    this.state.id = link.id;
    this.book.digest.include(this.state);
  }

  override onRemove(): void {
    this.book.digest.exclude(this.state);
  }

  writeRecords(bytes: number): void {
    const { book, state, channel } = this;
    book.digest.exclude(state);
    state.recordSeed = ++book.lastSeed;
    state.recordBytes = bytes;
    book.digest.include(state);
    const pointer = channel.begin(bytes);
    writePattern(this.link.heap.i32, pointer, bytes, state.recordSeed);
    channel.commit(bytes);
  }

  addNote(bytes: number): void {
    this.book.digest.exclude(this.state);
    this.state.notes++;
    this.book.digest.include(this.state);
    this.notes.push(bytes);
    this.markChanged();
  }

  replaceAsset(bytes: number): void {
    const { book, state, asset, link } = this;
    book.digest.exclude(state);
    state.assetSeed = ++book.lastSeed;
    book.digest.include(state);
    if (asset.pointer) link.retire(asset.pointer);
    asset.pointer = link.allocate(bytes, "a probe's asset");
    asset.bytes = bytes;
    asset.sent = false;
    writePattern(link.heap.i32, asset.pointer, bytes, state.assetSeed);
    this.markChanged();
  }

  override describe(): number {
    return this.state.notes - this.notes.length;
  }

  override publish(link: ComponentLink, fresh: boolean): void {
    const { book, asset, notes } = this;
    for (let bytes = notes.pop(); bytes; bytes = notes.pop()) {
      const pointer = link.command(PROBE_OPCODE.note, bytes);
      writePattern(link.heap.i32, pointer, bytes, ++book.lastCommand);
    }
    if (!asset.pointer || (asset.sent && !fresh)) return;
    const command = link.command(PROBE_OPCODE.asset, ASSET_COMMAND.stride * 4) / 4;
    const { i32 } = link.heap;
    i32[command + ASSET_COMMAND.number] = ++book.lastCommand;
    i32[command + ASSET_COMMAND.pointer] = asset.pointer;
    i32[command + ASSET_COMMAND.bytes] = asset.bytes;
    i32[command + ASSET_COMMAND.seed] = this.state.assetSeed;
    asset.sent = true;
  }
}
