import type { RenderProxy } from '../../src/render-thread/core/proxy.js';
import type { RecordRange } from '../../src/shared/handoff/transport.js';
import type { HeapViews } from '../../src/shared/heap-views.js';
import type { Board } from './board.js';
import { holdsPattern } from './pattern.js';
import { ASSET_COMMAND, Digest, PROBE_OPCODE, type ProbeState } from './probe-format.js';

/** What the proxies of one renderer share. */
export class Inspection {
  readonly digest = new Digest();
  private lastCommand = 0;

  constructor(
    readonly heap: HeapViews,
    readonly board: Board,
  ) {}

  checkOrder(number: number): void {
    const expected = this.lastCommand + 1;
    if (number !== expected) {
      this.board.fault(number > expected ? 'lost' : 'reordered', `command ${number} came in place of ${expected}.`);
    }
    this.lastCommand = number;
    this.board.add('commands', 1);
  }

  checkBytes(what: string, pointer: number, bytes: number, seed: number): void {
    if (!holdsPattern(this.heap.i32, pointer, bytes, seed)) {
      this.board.fault('torn', `${what} at ${pointer}, ${bytes} bytes long, is not as it was written.`);
    }
    this.board.add('checkedBytes', bytes);
  }
}

/** Checks every byte that it is given on arrival, and again when the frame is drawn. */
export class ProbeProxy implements RenderProxy {
  private readonly state: ProbeState;
  private readonly asset = { pointer: 0, bytes: 0 };
  private recordPointer = 0;

  constructor(
    private readonly inspection: Inspection,
    notes: number,
    id: number,
  ) {
    this.state = { id, notes, recordSeed: 0, recordBytes: 0, assetSeed: 0 };
    inspection.digest.include(this.state);
  }

  command(opcode: number, pointer: number, bytes: number): void {
    const { inspection, state, asset } = this;
    const { i32 } = inspection.heap;
    const number = i32[pointer / 4 + ASSET_COMMAND.number];
    inspection.checkOrder(number);
    inspection.digest.exclude(state);
    if (opcode === PROBE_OPCODE.note) {
      inspection.checkBytes('a command', pointer, bytes, number);
      state.notes++;
    } else {
      this.checkAsset();
      asset.pointer = i32[pointer / 4 + ASSET_COMMAND.pointer];
      asset.bytes = i32[pointer / 4 + ASSET_COMMAND.bytes];
      state.assetSeed = i32[pointer / 4 + ASSET_COMMAND.seed];
      this.checkAsset();
    }
    inspection.digest.include(state);
  }

  records({ pointer, bytes }: Readonly<RecordRange>): void {
    const { inspection, state } = this;
    inspection.digest.exclude(state);
    state.recordSeed = inspection.heap.i32[pointer / 4];
    state.recordBytes = bytes;
    inspection.digest.include(state);
    inspection.board.raise('payloadBytes', bytes);
    this.recordPointer = pointer;
    this.update();
  }

  update(): boolean {
    this.inspection.checkBytes('a snapshot', this.recordPointer, this.state.recordBytes, this.state.recordSeed);
    return false;
  }

  dispose(): void {
    this.checkAsset();
    this.inspection.digest.exclude(this.state);
  }

  private checkAsset(): void {
    this.inspection.checkBytes('an asset', this.asset.pointer, this.asset.bytes, this.state.assetSeed);
  }
}
