// The copying transport's wire format. The renderer has a heap of its own, in which whatever it may read lies at the
// same address as in the game's, and a packet brings that heap up to date with one publication.
import type { Reservation } from '../../heap.js';
import { defineLayout } from '../../layout.js';
import { FRAME_HEADER } from '../frame-directory.js';
import type { LinkStart, Reply } from '../transport.js';

/**
 * In doubles. The header is followed by the directory, the lasting spans and the snapshot's spans. Lasting spans hold
 * commands and assets, and are sent once. The snapshot's hold all that the renderer is not known to have taken, so a
 * newer packet replaces them.
 */
export const PACKET = defineLayout({
  frame: FRAME_HEADER.stride,
  lastingSpans: 1,
  snapshotSpans: 1,
  end: 1,
  /** Whether the buffer is worth sending back. */
  reusable: 1,
});

/** In doubles, before a span's bytes. A renderer that has taken publication `version` has them already. */
export const SPAN = defineLayout({ pointer: 1, bytes: 1, version: 1 });

/** The first message on the port. */
export interface CopyLink extends LinkStart {
  /** The size of the game's heap. */
  reservation: Reservation;
  vitals: Float64Array;
}

export type ToRenderer =
  { kind: 'packet'; buffer: ArrayBuffer } | { kind: 'beat'; vitals: Float64Array } | { kind: 'feedbackReceived' };

export type ToGame =
  /** The renderer is done with a packet, which it took or which a newer one replaced. */
  | { kind: 'released'; taken: number; buffer: ArrayBuffer | undefined }
  | { kind: 'acknowledged'; publication: number; commandCursor: number; vitals: Float64Array }
  /** The size of the renderer's heap, within which the game must keep. */
  | { kind: 'reserved'; bytes: number }
  | { kind: 'beat'; vitals: Float64Array }
  | { kind: 'feedback'; values: Float64Array }
  | { kind: 'reply'; reply: Reply };

export interface Outlet<Message> {
  postMessage(message: Message, transfer: ArrayBuffer[]): void;
  close(): void;
}

/** Up to this many words, a loop is quicker than making a view to copy from. */
const LOOP_WORDS = 64;

/** Pointers and sizes are multiples of 8 bytes, without which a copy to or from shared memory is several times slower. */
export function copyBytes(source: Int32Array, from: number, target: Int32Array, to: number, bytes: number): void {
  const first = from / 4;
  const start = to / 4;
  const words = bytes / 4;
  if (words > LOOP_WORDS) target.set(source.subarray(first, first + words), start);
  else for (let word = 0; word < words; word++) target[start + word] = source[first + word];
}
