import { checkNumber, invalid, withDefaults } from '../shared/check.js';
import type { GovernorOptions } from '../shared/governor.js';
import { App } from './app.js';

export const GOVERNOR_DEFAULTS = { fps: 60, minScale: 0.5, maxErrorScale: 4 } as const;

/** The function that stops each app's governor. */
const governors = new WeakMap<object, () => void>();

/**
 * Holds a mounted app's frame rate by drawing fewer pixels and coarser models. The game is not touched. It goes on
 * until the returned function is called, or `govern` is called again.
 *
 * @example
 * const stop = govern(app, { fps: 60, minScale: 0.7 });
 */
export function govern<Game, Renderer>(app: App<Game, Renderer>, options: GovernorOptions = {}): () => void {
  if (!(app instanceof App)) throw invalid('the argument of govern()', 'what mount() resolved with', app);
  const settings = withDefaults('govern()', options, GOVERNOR_DEFAULTS as Required<GovernorOptions>);
  checkNumber('fps', settings.fps, { min: 1, max: 1000 });
  checkNumber('minScale', settings.minScale, { min: 0.1, max: 1 });
  checkNumber('maxErrorScale', settings.maxErrorScale, { min: 1, max: 64 });
  // A worker that has failed refuses the call, and its replacement gets it again.
  const send = (next?: typeof settings) => app.supervisor.renderers.current?.call('govern', next).catch(() => {});
  const stopResending = app.onRendererRestart(() => send(settings));
  const stop = () => {
    if (governors.get(app) !== stop) return;
    governors.delete(app);
    stopResending();
    send();
  };
  governors.get(app)?.();
  governors.set(app, stop);
  send(settings);
  return stop;
}
