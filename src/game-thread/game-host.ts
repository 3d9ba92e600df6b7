import { callMember } from '../shared/call-member.js';
import { fromReport, toReport } from '../shared/errors.js';
import type { GameControl, GameStart, Signal } from '../shared/protocol.js';
import { WorkerScope } from '../shared/worker-scope.js';
import { Engine } from './core/engine.js';
import { loadTransport } from './core/handoff/open-sender.js';
import { GameLoop } from './core/loop/game-loop.js';
import type { World } from './core/world.js';
import { GameWorld } from './game-world.js';

/** Runs a game in this worker, at the page's word. */
export function hostGame(setUp: (world: World, data: unknown) => unknown): void {
  const scope = new WorkerScope('game');
  let engine: Engine;
  let loop: GameLoop;
  let api: unknown;
  let started = false;
  let hidden = false;

  const report = (thrown: unknown) => {
    scope.notify({ twinloop: 'error', report: toReport(thrown, 'GAME_ERROR', 'game code threw') });
  };

  const signal = (message: Signal) => {
    if (!loop) return;
    engine.takeFeedback();
    if (message.twinloop === 'input') return engine.world.receiveInput(message.event);
    Object.assign(engine.world.viewport, message.viewport);
    hidden = message.hidden;
    loop.setSuspended(hidden || !started);
  };

  const start = async ({ settings, renderSettings, baseUrl, viewport, feedback, paused, ...common }: GameStart) => {
    const { notify, tracer } = scope;
    engine = new Engine({ settings, renderSettings, baseUrl, notify, tracer, vitals: scope.start(common) });
    new GameWorld(engine);
    loop = new GameLoop(engine, report);
    // The set-up may pause or resume, but no tick is due until it has been drawn.
    loop.setSuspended(true);
    loop.setPaused(paused);
    Object.assign(engine.world.viewport, viewport);
    engine.takeFeedback(feedback);
  };

  scope.serve<GameControl>({
    signal,
    uncaught: (thrown) => (started ? loop.halt(thrown) : report(thrown)),
    control: {
      start,
      async connect(port) {
        const openSender = await loadTransport(engine);
        // A throw in game code is reported where it happens, and is not the new renderer's fault.
        await loop.connect(openSender(port)).catch(() => {});
      },
      async setUp(data) {
        try {
          api = await setUp(engine.world, data);
        } catch (thrown) {
          throw fromReport(toReport(thrown, 'SETUP_FAILED', "the game's set-up threw"));
        }
      },
      async call(path, ...args) {
        engine.takeFeedback();
        try {
          return await callMember('game', api, path, args);
        } finally {
          // So that a caller has heard the call's events when it gets the result.
          engine.flushEvents();
        }
      },
      run() {
        started = true;
        loop.setSuspended(hidden);
      },
      setPaused: (paused) => loop.setPaused(paused),
      step: (ticks) => loop.step(ticks),
      setTimeScale: (scale) => loop.setTimeScale(scale),
      fence: () => loop.fence(),
    },
  });
}
