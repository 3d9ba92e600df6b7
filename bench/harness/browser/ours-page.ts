// The page of each of our contenders. The build points the two `@contender` names at that contender's workers.
import { type Remote, wrap } from 'comlink';
import { mount } from 'twinloop';
import type { FramePage } from '../protocol.js';
import type { DrivenApp, Host } from './host.render.js';
import type { OursGame } from './ours.js';
import { place } from './page.js';
import type { RenderProbe } from './render-probe.js';

/** None on the copying transport, whose messages a game worker that waits for a baton would not get. */
let baton: SharedArrayBuffer | undefined;
let app: DrivenApp;
let mayDrawNothing = false;
let renderer: Remote<RenderProbe>;

function createRenderWorker(): Worker {
  if (renderer) reportError(new Error('The render worker failed.'));
  const worker = new Worker(new URL('@contender/render', import.meta.url), { type: 'module', name: 'render' });
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(null, [port2]);
  renderer = wrap(port1);
  return worker;
}

async function stepUntil(over: Promise<void>): Promise<void> {
  let isOver = false;
  over.then(() => {
    isOver = true;
  });
  while (!isOver) await app.step();
}

globalThis.contender = {
  async setUp({ size, variant, canvasSize, antialias, transport, via }) {
    baton = transport === 'copy' ? undefined : new SharedArrayBuffer(4);
    const patient = { heapLimit: 2047, startTimeout: Infinity, hangTimeout: Infinity, paused: true };
    const data = { size, variant, baton };
    if (via === 'attach') {
      const host = wrap<Host>(createRenderWorker());
      await host.attach({ ...patient, transport, data }, canvasSize);
      app = host.app as unknown as DrivenApp;
    } else {
      const mounted = await mount<OursGame>(place(document.createElement('div'), canvasSize), {
        ...patient,
        antialias,
        transport,
        game: () => new Worker(new URL('@contender/game', import.meta.url), { type: 'module', name: 'game' }),
        render: createRenderWorker,
        data,
      });
      mounted.onError(reportError);
      app = mounted;
    }
    await Promise.all([baton ? renderer.connect(baton) : renderer.followPackets(), app.setTimeScale(Infinity)]);
    const introduction = await app.game.introduce();
    mayDrawNothing = introduction.mayDrawNothing;
    return introduction;
  },

  async settle() {
    await renderer.release();
    await app.game.settle();
  },

  async run(run) {
    await renderer.begin(run);
    const before = await app.stats();
    const over = app.game.run(run);
    await Promise.all([over, baton ? app.resume() : stepUntil(over)]);
    await app.pause();
    const tickMs = await app.game.finish();
    const frames = await renderer.samples();
    // What was still loading may arrive during a warm-up, and a paused world publishes it.
    if (!baton && run.kind !== 'warm-up' && frames.length !== tickMs.length) {
      throw new Error('The world published between its steps.');
    }
    const snapshots = (await app.stats()).snapshots - before.snapshots;
    const due = mayDrawNothing ? frames.filter(({ draws }) => draws > 0).length : tickMs.length;
    if (snapshots < due) throw new Error(`${due} frames took only ${snapshots} snapshots.`);
    if (!mayDrawNothing && run.kind === 'timed' && frames.some(({ draws }) => draws === 0)) {
      throw new Error('A timed frame drew nothing.');
    }
    return tickMs.map((gameMs, index) => ({ ...frames[index], gameMs, ms: gameMs + frames[index].ms }));
  },

  async summarize() {
    await renderer.release();
    const { count, figures } = await app.game.summarize();
    const { particles, kernels, heapUsedBytes } = await app.stats();
    const heapMB = heapUsedBytes / 2 ** 20;
    return { count: count ?? particles, figures: { heapMB, ...(kernels > 0 && { kernels }), ...figures } };
  },

  picture: () => renderer.picture(),
} satisfies FramePage;
