import { defineRenderer } from 'twinloop/render';

// Chromium paces its frames by itself, and gets no fences.
Object.defineProperty(navigator, 'userAgent', { value: 'Firefox' });
// As WebKit may, it refuses the first request for a context.
const { getContext } = OffscreenCanvas.prototype;
OffscreenCanvas.prototype.getContext = () => {
  OffscreenCanvas.prototype.getContext = getContext;
  return null;
};
const { prototype } = WebGL2RenderingContext;
const { fenceSync, getSyncParameter } = prototype;
const unfinished = new Set();
let isStuck = false;
let refusals = 0;
let stuckAt;

// The clock stands still while the GPU does, so that no wait runs out by itself.
const now = performance.now.bind(performance);
performance.now = () => (isStuck ? stuckAt : now());
prototype.fenceSync = function (...args) {
  const sync = fenceSync.apply(this, args);
  if (isStuck) unfinished.add(sync);
  return sync;
};
prototype.getSyncParameter = function (sync, name) {
  if (!isStuck || !unfinished.has(sync)) return getSyncParameter.call(this, sync, name);
  refusals++;
  return this.UNSIGNALED;
};

export default defineRenderer({
  setUp({ onFrame }) {
    let frames = 0;
    onFrame(() => frames++);
    return {
      setStuck(stuck) {
        stuckAt = now();
        isStuck = stuck;
        frames = 0;
      },
      wait(milliseconds) {
        stuckAt += milliseconds;
      },
      counts: () => ({ frames, refusals }),
    };
  },
});
