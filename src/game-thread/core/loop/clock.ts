import { Listeners } from '../../../shared/listeners.js';

/** What runs a world's ticks in real time. */
export interface Ticker {
  setTimeScale(scale: number): void;
  step(ticks: number): Promise<void>;
}

/** Whether a world is paused and how fast it goes. The game and the page share it, so either can end the other's pause. */
export class Clock {
  paused = false;
  timeScale = 1;
  /** None in a world that is stepped by hand. */
  ticker: Ticker | undefined;
  private readonly listeners = new Listeners();

  setPaused(paused: boolean): void {
    if (paused === this.paused) return;
    this.paused = paused;
    this.call('pauseChange');
  }

  on(name: 'pauseChange' | 'pausedInput', callback: () => void): () => void {
    return this.listeners.add(name, callback);
  }

  has(name: 'pausedInput'): boolean {
    return this.listeners.has(name);
  }

  /** A callback that throws stops no other. */
  call(name: 'pauseChange' | 'pausedInput'): void {
    const thrown: unknown[] = [];
    this.listeners.call(name, undefined, (error) => thrown.push(error));
    if (thrown.length > 0) throw thrown[0];
  }
}
