import { checkChoice, checkNumber, checkSupport, FRACTION, POSITIVE, withDefaults } from '../shared/check.js';
import type { ApiOf } from '../shared/game-definition.js';
import type { ScreenshotOptions } from '../shared/protocol.js';
import type { CanvasPresenter } from './canvas-presenter.js';
import { GameApp } from './game-app.js';
import { memberProxy, type Remote } from './remote.js';
import type { Supervisor } from './supervisor.js';

/** A game that is drawn by a render worker, on a canvas of its own. */
export class App<Game = unknown, Renderer = unknown> extends GameApp<Game> {
  /** @internal */
  declare readonly supervisor: Supervisor<CanvasPresenter>;
  /** What the set-up of your render worker returned. Each call runs there, between frames, and returns a promise. */
  readonly render = memberProxy([], (path, args) =>
    this.supervisor.renderers.use((renderer) => renderer.call('call', path, ...args)),
  ) as Remote<ApiOf<Renderer>>;

  /** Holds the canvas and takes the input. It stays when the renderer is replaced, so overlays can go in it. */
  get element(): HTMLElement {
    return this.supervisor.presenter.element;
  }

  /** Listens for a new render worker, which has run its set-up afresh and knows nothing of earlier `render` calls. */
  onRendererRestart(listener: () => void): () => void {
    return this.supervisor.renderers.restarts.add('restart', listener);
  }

  /** Changes the option of that name, to trade sharpness for speed. */
  setMaxPixelRatio(ratio: number): void {
    this.supervisor.presenter.setMaxPixelRatio(
      ratio === Infinity ? ratio : checkNumber('maxPixelRatio', ratio, POSITIVE),
    );
  }

  /** An image of the canvas that shows every change made so far. It works while paused or out of view too. */
  async screenshot(options: ScreenshotOptions = {}): Promise<Blob> {
    const { type, quality } = withDefaults('screenshot()', options, { type: 'image/png', quality: 0.92 } as const);
    checkChoice('type', type, ['image/png', 'image/jpeg', 'image/webp']);
    checkNumber('quality', quality, FRACTION);
    const image = await this.takeImage({ type, quality });
    // A browser gives a PNG for a type that it cannot write, as Safari does for WebP.
    checkSupport(`an encoder for ${type}`, image.type === type);
    return image;
  }

  private async takeImage(options: ScreenshotOptions): Promise<Blob> {
    const { supervisor } = this;
    // A world that a throw has stopped still has its last picture.
    await this.fence().catch(() => supervisor.signal.throwIfAborted());
    return supervisor.renderers.use((renderer) =>
      renderer
        .call('screenshot', options)
        .catch((error) =>
          renderer === supervisor.renderers.current ? Promise.reject(error) : this.takeImage(options),
        ),
    );
  }
}
