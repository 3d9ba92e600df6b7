import { callMember } from '../shared/call-member.js';
import { fromReport, toReport } from '../shared/errors.js';
import type { GameControl, GameStart, Signal } from '../shared/protocol.js';
import { WorkerScope } from '../shared/worker-scope.js';
import { Engine } from './core/engine.js';
import { loadTransport } from './core/handoff/open-sender.js';
import { GameLoop } from './core/loop/game-loop.js';
import type { World } from './core/world.js';
import { GameWorld } from './game-world.js';

interface Session {
  engine: Engine;
  loop: GameLoop;
}

/** Runs a game in this worker, at the page's word. */
export function hostGame(setUp: (world: World, data: unknown) => unknown): void {
  const scope = new WorkerScope('game');
  let session: Session;
  let api: unknown;

  const report = (thrown: unknown) => {
    scope.notify({ twinloop: 'error', report: toReport(thrown, 'GAME_ERROR', 'game code threw') });
  };

  const signal = (message: Signal) => {
    if (!session) return;
    const { engine, loop } = session;
    engine.takeFeedback();
    if (message.twinloop === 'input') return engine.world.input.receive(message.event);
    Object.assign(engine.world.viewport, message.viewport);
    loop.setSuspended(message.hidden);
  };

  const start = async ({ settings, renderSettings, baseUrl, viewport, feedback, ...common }: GameStart) => {
    const { notify, tracer } = scope;
    const engine = new Engine({ settings, renderSettings, baseUrl, notify, tracer, vitals: scope.start(common) });
    new GameWorld(engine);
    session = { engine, loop: new GameLoop(engine, report) };
    Object.assign(engine.world.viewport, viewport);
    engine.takeFeedback(feedback);
  };

  scope.serve<GameControl>({
    signal,
    uncaught: (thrown) => (session ? session.loop.halt(thrown) : report(thrown)),
    control: {
      start,
      async connect(port) {
        const openSender = await loadTransport(session.engine);
        // A throw in game code is reported where it happens, and is not the new renderer's fault.
        await session.loop.connect(openSender(port)).catch(() => {});
      },
      async setUp(data) {
        try {
          api = await setUp(session.engine.world, data);
        } catch (thrown) {
          throw fromReport(toReport(thrown, 'SETUP_FAILED', "the game's set-up threw"));
        }
      },
      async call(path, ...args) {
        session.engine.takeFeedback();
        try {
          return await callMember('game', api, path, args);
        } finally {
          // So that a caller has heard the call's events when it gets the result.
          session.engine.flushEvents();
        }
      },
      setPaused: (paused) => session.loop.setPaused(paused),
      step: (ticks) => session.loop.step(ticks),
      setTimeScale: (scale) => session.loop.setTimeScale(scale),
      fence: () => session.loop.fence(),
    },
  });
}
