import { defineGame, type World } from 'twinloop/game';
import { isOver, type Run } from '../protocol.js';
import { Baton } from './baton.js';
import { type Workload, WorkloadDriver } from './workload.js';

type SetUp = (world: World, size: number, variant: string) => Workload | Promise<Workload>;

interface GameData {
  size: number;
  variant: string;
  baton?: SharedArrayBuffer;
}

/** Metres. Too little to see, and enough to be a change. */
const NUDGE = 1e-4;

/** For running a contender's file in Node. */
export const lastDefined: { setUp?: SetUp } = {};

export type OursGame = ReturnType<typeof defineOurs>;

/** Makes this file the game worker of one of our contenders. Its `frame` runs as an `onTick` callback. */
export function defineOurs(setUp: SetUp) {
  lastDefined.setUp = setUp;
  return defineGame(async (world: World, { size, variant, baton }: GameData) => {
    const lockstep = new Lockstep(baton && new Baton(baton));
    // Before the case can add callbacks of its own, so that the timer covers them.
    world.onTick(() => lockstep.startTick(driver));
    const workload = await setUp(world, size, variant);
    const driver = new WorkloadDriver(workload);
    const eye = [...world.camera.worldPose];
    return {
      introduce: () => ({
        leadIn: workload.leadIn ?? 0,
        note: workload.note,
        mayDrawNothing: workload.mayDrawNothing ?? false,
      }),
      /** Shaders are compiled in the background, and what waits for one is not drawn. */
      settle: () => world.detail.ready(),
      /** Where the case put the camera, for a host to put its own. */
      eye: () => eye,
      run(run: Run) {
        if (run.kind === 'picture' && workload.mayDrawNothing) world.camera.position.x += NUDGE;
        return lockstep.begin(run);
      },
      finish: () => lockstep.finish(),
      summarize: async () => ({ count: workload.count?.(), figures: (await workload.report?.()) ?? {} }),
    };
  });
}

/**
 * Times the ticks of a running world, and holds each at its start until the one before has been drawn and drained.
 * So every frame takes a new snapshot, none is skipped, and the two threads never run at once. With no baton the
 * page sees to that, by stepping the world.
 */
class Lockstep {
  private run!: Run;
  private onOver = (): void => {};
  private runStart = 0;
  private tickStart: number | undefined;
  private tickMs: number[] = [];
  private drawn = 0;

  constructor(private readonly baton: Baton | undefined) {}

  /** Resolves when the run has its frames. Ticks go on, and are timed, until the page pauses the world. */
  begin(run: Run): Promise<void> {
    this.run = run;
    this.runStart = performance.now();
    this.tickMs = [];
    this.drawn = 0;
    return new Promise((resolve) => {
      this.onOver = resolve;
    });
  }

  startTick(driver: WorkloadDriver): void {
    this.endTick();
    this.drawLastTick();
    driver.prepare();
    queueMicrotask(this.endTick);
    this.tickStart = performance.now();
    driver.frame(this.run);
  }

  /** Has the last tick drawn, and returns the time of each that was. */
  finish(): number[] {
    this.drawLastTick();
    return this.baton ? this.tickMs.slice(0, this.drawn) : this.tickMs;
  }

  /** An uncut frame may take seconds, so the ticks past the end of such a run go undrawn. */
  private drawLastTick(): void {
    if (this.drawn === this.tickMs.length || (this.run.uncut && this.drawn === this.run.maxFrames)) return;
    this.drawn++;
    this.baton?.lendToRenderer();
  }

  /** A tick has been published when its task ends, or when the same task starts another. */
  private readonly endTick = (): void => {
    if (this.tickStart === undefined) return;
    this.tickMs.push(performance.now() - this.tickStart);
    this.tickStart = undefined;
    if (isOver(this.run, this.tickMs.length, this.runStart)) this.onOver();
  };
}
