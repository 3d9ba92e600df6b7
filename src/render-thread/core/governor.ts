import type { GovernorSettings } from '../../shared/governor.js';

/** Each change reallocates the canvas, so there are few levels. 0 is full quality. */
const LAST_LEVEL = 8;
const WINDOW = { ms: 400, frames: 4 };
/** As shares of the target's interval. Between the two, the level stays. */
const SLOW = 1.12;
const SMOOTH = 1.04;
/** The last level must be this much faster than the first, or drawing is not what holds frames up. */
const LEAST_GAIN = 1.15;
/** In windows: how long a level must hold before a finer one is tried. Each try that fails doubles it. */
const PATIENCE = { least: 3, most: 96 };
/** With no gain to be had, it tries again once frames are this much slower, or after this many windows. */
const RETRY = { slowdown: 1.3, windows: 300 };

/**
 * Chooses how much to draw from the intervals between frames. Those tell nothing of the time to spare on a display's
 * refresh, so it finds that by trying a finer level now and then.
 */
export class Governor {
  private level = 0;
  private lastTime: number | undefined;
  private readonly window = { frames: 0, total: 0, longest: 0 };
  private windowsAtLevel = 0;
  private patience = PATIENCE.least;
  private isTrying = false;
  /** The interval when it left full quality, until some level has held the rate. */
  private intervalAtFull: number | undefined;
  /** An interval that no level shortened, as on a display that is slower than the target. */
  private floorInterval = 0;

  constructor(
    private readonly settings: GovernorSettings,
    private readonly apply: (quality: number, scale: number, errorScale: number) => void,
  ) {}

  /** Call it for each frame that is drawn. */
  drew(time: number): void {
    const { window, lastTime } = this;
    this.lastTime = time;
    if (lastTime === undefined) return;
    window.frames++;
    window.total += time - lastTime;
    window.longest = Math.max(window.longest, time - lastTime);
    if (window.total < WINDOW.ms || window.frames < WINDOW.frames) return;
    // One stall, such as a compile or the last change of size, says nothing of the load.
    this.judge((window.total - window.longest) / (window.frames - 1));
    window.frames = window.total = window.longest = 0;
  }

  /** Call it when the next frame will not follow straight on the last. */
  rest(): void {
    this.lastTime = undefined;
  }

  stop(): void {
    this.setLevel(0);
  }

  private judge(interval: number): void {
    const load = (interval * this.settings.fps) / 1000;
    this.windowsAtLevel++;
    if (load > SLOW) this.lower(interval, load);
    else if (load < SMOOTH) this.raise();
  }

  private lower(interval: number, load: number): void {
    if (interval < this.floorInterval * RETRY.slowdown && this.windowsAtLevel < RETRY.windows) return;
    this.floorInterval = 0;
    if (this.level === 0) this.intervalAtFull = interval;
    if (this.isTrying) {
      this.patience = Math.min(this.patience * 2, PATIENCE.most);
      this.setLevel(this.level + 1);
    } else if (this.level < LAST_LEVEL) {
      this.setLevel(Math.min(this.level + Math.ceil(Math.log2(load) * 2), LAST_LEVEL));
    } else if (this.intervalAtFull && isNear(interval, this.intervalAtFull)) {
      this.floorInterval = this.intervalAtFull;
      this.setLevel(0);
    } else {
      this.intervalAtFull = undefined;
    }
  }

  private raise(): void {
    this.intervalAtFull = undefined;
    this.floorInterval = 0;
    if (this.isTrying && this.windowsAtLevel >= PATIENCE.least) {
      this.isTrying = false;
      this.patience = PATIENCE.least;
    }
    if (this.level === 0 || this.windowsAtLevel < this.patience) return;
    this.setLevel(this.level - 1);
    this.isTrying = true;
  }

  private setLevel(level: number): void {
    const share = level / LAST_LEVEL;
    this.level = level;
    this.windowsAtLevel = 0;
    this.isTrying = false;
    this.apply(1 - share, this.settings.minScale ** share, this.settings.maxErrorScale ** share);
  }
}

/** Frames that are far slower than at full quality have a load that has grown since. */
function isNear(interval: number, other: number): boolean {
  return Math.max(interval / other, other / interval) < LEAST_GAIN;
}
