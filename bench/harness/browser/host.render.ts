// In place of our render worker: a three.js app in a worker of its own, to which the contender's game is attached.
import './render-probe.js';
import { expose } from 'comlink';
import type { App } from 'twinloop';
import { type AttachOptions, attach } from 'twinloop/render';
import { addDefaultLights, createThree } from '../../peers/three.js';
import type { OursGame } from './ours.js';

const APP_CALLS = ['stats', 'pause', 'resume', 'step', 'setTimeScale'] as const;
const GAME_CALLS = ['introduce', 'settle', 'run', 'finish', 'summarize'] as const;

export type DrivenApp = Pick<App<OursGame>, (typeof APP_CALLS)[number] | 'game'>;
export type Host = typeof host;

const host = {
  app: {},
  async attach(options: Omit<AttachOptions<OursGame>, 'game'>, canvasSize: number) {
    const three = createThree(new OffscreenCanvas(canvasSize, canvasSize));
    addDefaultLights(three.scene);
    const game = () => new Worker(new URL('@contender/game', import.meta.url), { type: 'module', name: 'game' });
    const app = await attach<OursGame>(three, { ...options, game });
    app.onError(reportError);
    const eye = await app.game.eye();
    three.camera.position.fromArray(eye);
    three.camera.quaternion.fromArray(eye, 3);
    const draw = () => {
      app.update();
      three.render();
      requestAnimationFrame(draw);
    };
    requestAnimationFrame(draw);
    host.app = { ...callsOf(app, APP_CALLS), game: callsOf(app.game, GAME_CALLS) };
  },
};

function callsOf(owner: object, names: readonly string[]) {
  return Object.fromEntries(names.map((name) => [name, (...args: unknown[]) => Object(owner)[name](...args)]));
}

expose(host);
