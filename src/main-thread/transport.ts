import { TwinloopError } from '../shared/errors.js';
import type { TransportName } from '../shared/handoff/transport.js';
import { VITALS_BYTES, Vitals } from '../shared/vitals.js';

export type TransportOption = TransportName | 'auto';

const REMEDY =
  'Serve it over HTTPS or from localhost, with the headers "Cross-Origin-Opener-Policy: same-origin" and ' +
  '"Cross-Origin-Embedder-Policy: require-corp". The plugin in twinloop/vite sets both.';

let warned = false;

/** Picks the transport. The workers can tell which by the kind of memory that their figures are in. */
export function createVitals(transport: TransportOption): Vitals {
  if (transport === 'copy') return new Vitals();
  // Some builds of WebKit isolate a page, and still give it no shared memory.
  if (crossOriginIsolated && globalThis.SharedArrayBuffer) return new Vitals(new SharedArrayBuffer(VITALS_BYTES));
  const cause = crossOriginIsolated
    ? 'this browser has no SharedArrayBuffer, although the page is isolated.'
    : `this page cannot share memory with its workers. ${REMEDY}`;
  if (transport === 'shared') throw new TwinloopError('NOT_ISOLATED', cause);
  if (!warned) console.warn(`Twinloop copies each frame, which is slower, because ${cause}`);
  warned = true;
  return new Vitals();
}
