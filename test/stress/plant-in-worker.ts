// Plants the fault that this module's URL names, in the thread that imports it.
import { plant } from './planted-faults.js';

const neverNotified = new Int32Array(new SharedArrayBuffer(4));

// A window of nanoseconds would take a busy machine minutes to hit, so it is held open now and then.
plant(new URL(import.meta.url).searchParams.get('fault'), () => {
  if (Math.random() < 0.1) Atomics.wait(neverNotified, 0, 0, 3);
});
