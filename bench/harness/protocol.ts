// What the runner, in Node, asks of a contender's page.
import type { TransportName } from '../../src/shared/handoff/transport.js';
import type { Picture } from './case.js';

export type Figures = Record<string, number>;

/** A stretch of frames. It ends at `maxFrames`, or past `minFrames` once `budgetMs` is spent. */
export interface Run {
  kind: 'warm-up' | 'timed' | 'profiled' | 'picture';
  /** Otherwise each draw to the canvas or to a shadow map is cut to one primitive. */
  uncut: boolean;
  minFrames: number;
  maxFrames: number;
  budgetMs: number;
}

/** What drawing one frame took. */
export interface FrameSample {
  ms: number;
  /** The wait for the GPU's queue afterwards. */
  drainMs: number;
  draws: number;
  /** How many vertices its draws had, over all instances. Only an uncut frame counts them. */
  vertices: number;
}

export interface Sample extends FrameSample {
  /** The game thread's part of `ms`. Peers have one thread, and leave it out. */
  gameMs?: number;
}

export interface Introduction {
  leadIn: number;
  note: string | undefined;
}

export interface Summary {
  count: number;
  figures: Figures;
}

/** The ways into the library: `mount`, `attach` in a worker of the host's, or a world that is stepped by hand. */
export const WAYS_IN = ['mount', 'attach', 'stepped'] as const;
export type Via = (typeof WAYS_IN)[number];

export interface Setting {
  size: number;
  variant: string;
  /** The side of the canvas, in pixels. */
  canvasSize: number;
  antialias: boolean;
  transport?: TransportName;
  via?: Via;
}

/** A contender whose frames the harness runs and times. */
export interface FramePage {
  setUp(setting: Setting): Promise<Introduction>;
  /** Resolves when what the contender makes in the background is ready. */
  settle(): Promise<void>;
  run(run: Run): Promise<Sample[]>;
  summarize(): Promise<Summary>;
  /** What the last run of the kind `picture` drew. */
  picture(): Promise<Picture | undefined>;
}

/** A contender that times itself. */
export interface TrialPage {
  trial(size: number, frames: number): Promise<{ ms: number[]; figures?: Figures; note?: string }>;
}

declare global {
  var contender: FramePage | TrialPage;
}

export function isOver({ minFrames, maxFrames, budgetMs }: Run, frames: number, startedAt: number): boolean {
  return frames >= maxFrames || (frames >= minFrames && performance.now() - startedAt > budgetMs);
}
