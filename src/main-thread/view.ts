import type { Viewport } from '../shared/input.js';
import { pictureBox, zoomOf } from './element-space.js';

/** Waking a little early has the picture ready when it scrolls in. */
const WAKE_MARGIN = '100px';

export interface ViewOptions {
  maxPixelRatio: number;
  pauseWhenHidden: boolean;
  pauseWhenOffscreen: boolean;
}

/** An element that shows an app: its size, its pixel ratio and whether anyone can see it. */
export class View {
  private size = { width: 1, height: 1 };
  private inView = true;

  constructor(
    readonly element: HTMLElement,
    private options: ViewOptions,
    private readonly onChange: () => void,
    private readonly signal: AbortSignal,
  ) {
    const onScroll = (entries: IntersectionObserverEntry[]) => {
      for (const { isIntersecting } of entries) this.inView = isIntersecting;
      onChange();
    };
    const observers = [new ResizeObserver(onChange), new IntersectionObserver(onScroll, { rootMargin: WAKE_MARGIN })];
    for (const observer of observers) observer.observe(this.element);
    document.addEventListener('visibilitychange', onChange, { signal });
    this.watchPixelRatio();
    signal.addEventListener('abort', () => {
      for (const observer of observers) observer.disconnect();
    });
  }

  /** An element with no area keeps its last size, so that hiding it changes no layout and no picture. */
  get viewport(): Viewport {
    const { width, height } = pictureBox(this.element);
    if (width > 0 && height > 0) this.size = { width, height };
    // Nothing tells of a change of zoom, so a ratio that it had lowered could stay too low.
    const ratio = devicePixelRatio * Math.max(zoomOf(this.element), 1);
    return { ...this.size, pixelRatio: Math.min(ratio, this.options.maxPixelRatio) };
  }

  /** Whether the app should rest, because nobody sees it and its options allow that. */
  get hidden(): boolean {
    const { pauseWhenHidden, pauseWhenOffscreen } = this.options;
    if (pauseWhenHidden && document.visibilityState === 'hidden') return true;
    return pauseWhenOffscreen && !(this.inView && this.hasArea);
  }

  private get hasArea(): boolean {
    return this.element.clientWidth * this.element.clientHeight > 0;
  }

  setMaxPixelRatio(maxPixelRatio: number): void {
    this.options = { ...this.options, maxPixelRatio };
    this.onChange();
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
