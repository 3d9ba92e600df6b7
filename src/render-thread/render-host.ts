import { callMember } from '../shared/call-member.js';
import { checkBoolean, checkFunction, withDefaults } from '../shared/check.js';
import { fromReport, TwinloopError, toReport } from '../shared/errors.js';
import type { GameTypes } from '../shared/game-definition.js';
import type { Viewport } from '../shared/input.js';
import type { RenderControl, RenderStart } from '../shared/protocol.js';
import { inWorker, WorkerScope } from '../shared/worker-scope.js';
import { createRenderer } from './backend/create-renderer.js';
import { CanvasStage, type RenderStage } from './canvas-stage.js';
import { FrameLoop } from './core/frame-loop.js';
import { openReceiver } from './core/open-receiver.js';
import type { ProxyRegistry, Stage } from './core/proxy.js';
import { WorldMirror } from './core/world-mirror.js';
import { canvasFeatures } from './features.js';

/** Chromium holds a worker's frames back by itself, and a fence in each frame is dear there. */
const PACES_FRAMES_BY_GPU = /Chrome\//;

const TIMER_QUERIES = 'EXT_disjoint_timer_query_webgl2';

export interface RendererOptions<Api = unknown> {
  /** The proxies of your own components, by the name in their `proxy` field. */
  proxies?: ProxyRegistry;
  /** Runs your three.js code before the first frame. It may be async, and what it returns becomes `app.render`. */
  setUp?(stage: RenderStage): Api;
  /** Draws only when the world changes, after a call, or when your code asks for a frame. Otherwise it draws them all. */
  drawOnDemand?: boolean;
}

/** The type of a render worker, as the page learns it from `import type renderer from './render'`. */
export type RendererDefinition<Api> = GameTypes<Awaited<Api>>;

/**
 * Makes this worker a render worker. Pass its factory to `mount` as `render`.
 *
 * @example
 * export default defineRenderer({
 *   setUp({ scene }) {
 *     const grid = new GridHelper();
 *     scene.add(grid);
 *     return { showGrid: (shown: boolean) => void (grid.visible = shown) };
 *   },
 * });
 */
export function defineRenderer<Api>(options: RendererOptions<Api> = {}): RendererDefinition<Api> {
  const hasUserCode = Boolean(options?.setUp ?? options?.proxies);
  const defaults = { proxies: {}, drawOnDemand: !hasUserCode };
  const { proxies, setUp, drawOnDemand } = withDefaults('defineRenderer()', options, defaults, ['setUp']);
  checkBoolean('drawOnDemand', drawOnDemand);
  if (setUp !== undefined) checkFunction('setUp', setUp);
  if (!inWorker()) throw new TwinloopError('INVALID_STATE', 'defineRenderer() belongs in a worker.');
  const scope = new WorkerScope('render');
  let stage: CanvasStage | undefined;
  let loop: FrameLoop | undefined;
  let hidden = false;
  let latestViewport: Viewport | undefined;
  let api: unknown;
  let finishLoading: () => Promise<unknown>;
  let onReady: (loop: FrameLoop) => void;
  // A call may reach a replacement before it has started.
  const ready = new Promise<FrameLoop>((resolve) => {
    onReady = resolve;
  });

  // The page replaces this worker, which is the one way back that needs nothing here to be sound.
  const crash = (thrown: unknown) => {
    loop?.stop();
    scope.notify({ twinloop: 'crashed', report: toReport(thrown, 'RENDERER_FAILED', 'the render worker threw') });
  };

  const start = async ({ canvas, renderSettings, viewport, baseUrl, port, ...common }: RenderStart) => {
    const { tracer, notify } = scope;
    const vitals = scope.start(common);
    const host = new CanvasStage(await createRenderer(canvas, renderSettings), baseUrl, drawOnDemand);
    stage = host;
    host.resize(latestViewport ?? viewport);
    host.beginFrame();
    canvas.addEventListener('webglcontextlost', () => {
      crash(new TwinloopError('RENDERER_FAILED', 'the WebGL context was lost.'));
    });
    if (!PACES_FRAMES_BY_GPU.test(navigator.userAgent)) {
      const { FramesInFlight } = await import('./backend/frames-in-flight.js');
      host.framesInFlight = new FramesInFlight(host.renderer);
    }
    const features = await canvasFeatures(host, renderSettings, hasUserCode);
    try {
      api = await setUp?.(host);
    } catch (thrown) {
      throw fromReport(toReport(thrown, 'SETUP_FAILED', "the render worker's set-up threw"));
    }
    const receiver = await openReceiver(port, vitals);
    const mirror = new WorldMirror<Stage>({ receiver, features, registry: proxies, host, vitals, tracer, notify });
    finishLoading = () => Promise.all(features.map((feature) => feature.finishLoading?.(mirror.context)));
    loop = new FrameLoop(host, mirror, vitals, tracer);
    loop.setHidden(hidden);
    onReady(loop);
    const timerQueries = host.renderer.extensions.has(TIMER_QUERIES) && host.renderer.extensions.get(TIMER_QUERIES);
    if (timerQueries) {
      import('./backend/gpu-timer.js').then(
        ({ GpuTimer }) => (host.gpuTimer = new GpuTimer(host.renderer, timerQueries as never, vitals, tracer)),
        // The picture needs no timer.
        () => {},
      );
    }
  };

  // One promise keeps the calls in order. Chromium settles several imports of a module that is on its way in any order.
  let governing: Promise<typeof import('./govern.js')> | undefined;
  scope.serve<RenderControl>({
    control: {
      start,
      finishLoading: async () => void (await finishLoading()),
      call: (path, ...args) =>
        ready.then(() => callMember('render worker', api, path, args)).finally(() => stage?.requestFrame()),
      async govern(settings) {
        governing ??= import('./govern.js');
        (await governing).govern(await ready, stage as CanvasStage, settings);
      },
      async followDisplay(refresh) {
        (await ready).frames.refresh = refresh;
      },
      screenshot: async (options) => (await ready).screenshot(options),
    },
    signal(signal) {
      if (signal.twinloop !== 'view') return;
      hidden = signal.hidden;
      latestViewport = signal.viewport;
      stage?.resize(latestViewport);
      loop?.setHidden(hidden);
    },
    uncaught: crash,
  });
  return {};
}
