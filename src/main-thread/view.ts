import type { Viewport } from '../shared/input.js';

// The ratio gives a size in a container that has no height of its own.
const FILL_STYLE = { display: 'block', width: '100%', height: '100%', aspectRatio: '16 / 9' };

/** The canvas in its container: its size, its pixel ratio and whether its tab is hidden. */
export class View {
  /** Stays for the life of the app, while canvases come and go. Input is read from it. */
  readonly element = document.createElement('div');
  private canvas: HTMLCanvasElement | undefined;
  private readonly observer = new ResizeObserver(() => this.onChange());

  constructor(
    container: HTMLElement,
    private readonly maxPixelRatio: number,
    private readonly onChange: () => void,
    private readonly signal: AbortSignal,
  ) {
    Object.assign(this.element.style, FILL_STYLE, { position: 'relative', touchAction: 'none' });
    container.append(this.element);
    this.observer.observe(this.element);
    document.addEventListener('visibilitychange', onChange, { signal });
    this.watchPixelRatio();
    signal.addEventListener('abort', () => {
      this.observer.disconnect();
      this.element.remove();
    });
  }

  get viewport(): Viewport {
    return {
      width: Math.max(this.element.clientWidth, 1),
      height: Math.max(this.element.clientHeight, 1),
      pixelRatio: Math.min(devicePixelRatio, this.maxPixelRatio),
    };
  }

  get hidden(): boolean {
    return document.visibilityState === 'hidden';
  }

  /** Puts a new canvas in place of the last, because a canvas can be transferred only once. */
  createCanvas(): OffscreenCanvas {
    const canvas = document.createElement('canvas');
    Object.assign(canvas.style, { position: 'absolute', inset: '0', width: '100%', height: '100%' });
    this.canvas?.remove();
    this.canvas = canvas;
    this.element.prepend(canvas);
    return canvas.transferControlToOffscreen();
  }

  private watchPixelRatio(): void {
    const changed = () => {
      this.watchPixelRatio();
      this.onChange();
    };
    const query = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    query.addEventListener('change', changed, { once: true, signal: this.signal });
  }
}
