import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CommandReader, CommandWriter } from '../../../src/shared/handoff/command-ring.js';
import { Heap, MEGABYTE } from '../../../src/shared/heap.js';

const command = fc.record({ bytes: fc.oneof(fc.nat(40), fc.nat(1500)), cancelled: fc.boolean() });
const frame = fc.record({ commands: fc.array(command), drained: fc.boolean() });

test('gives whole records in order, up to the cursor and no further, and gives all its memory back (seed 1)', () => {
  const heap = new Heap(8 * MEGABYTE);
  const setting = [fc.constantFrom(32, 64, 1024), fc.constantFrom(0, 2 ** 32 - 200), fc.array(frame)];
  const property = fc.property(...setting, (blockBytes, cursor, frames) => {
    const writer = new CommandWriter(heap, blockBytes, cursor);
    const reader = new CommandReader(heap, writer.pointer, cursor);
    const [written, read] = [[], []];
    const sink = {
      command: (target, opcode, pointer, bytes) =>
        read.push([target, opcode, heap.u8.subarray(pointer, pointer + bytes).join()]),
    };
    let published = { cursor, count: 0 };
    for (const { commands, drained } of frames) {
      for (const { bytes, cancelled } of commands) {
        const payload = Uint8Array.from({ length: bytes }, (_, index) => index + written.length);
        const pointer = writer.append(written.length, bytes % 7, bytes);
        expect(pointer % 8).toBe(0);
        heap.u8.set(payload, pointer);
        if (cancelled) writer.cancel(pointer);
        else written.push([written.length, bytes % 7, payload.join()]);
      }
      writer.endFrame();
      // The reader is a frame behind, so there is always more in the ring than it may take.
      if (drained) {
        reader.drain(published.cursor, sink);
        writer.reclaim(published.cursor);
        expect(read).toHaveLength(published.count);
      }
      published = { cursor: writer.cursor, count: written.length };
    }
    reader.drain(writer.cursor, sink);
    expect(read).toEqual(written);
    writer.dispose();
    expect(heap.usedBytes).toBe(0);
  });
  fc.assert(property, { seed: 1 });
});
