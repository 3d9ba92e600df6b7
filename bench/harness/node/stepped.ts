// Times one of our contenders in Node, in a world that is stepped by hand.
import { pathToFileURL } from 'node:url';
import { createWorld } from '../../../src/game.js';
import { lastDefined } from '../browser/ours.js';
import { type Workload, WorkloadDriver } from '../browser/workload.js';
import { isOver, type Run } from '../protocol.js';
import { type Job, type Measurement, RUNS } from './measure.js';

const setUps = new Map<string, typeof lastDefined.setUp>();

export async function measureStepped({ contender: { file }, size, variant, frames }: Job): Promise<Measurement> {
  if (!setUps.has(file)) setUps.set(file, await import(pathToFileURL(file).href).then(() => lastDefined.setUp));
  const world = createWorld({ heapLimit: 2047 });
  let run: Run = RUNS.warmUp;
  world.onTick(() => driver.frame(run));
  const workload = (await setUps.get(file)?.(world, size, variant)) as Workload;
  const driver = new WorkloadDriver(workload);
  await world.fence();

  const time = (phase: Run) => {
    const samples: { ms: number }[] = [];
    run = phase;
    for (const began = performance.now(); !isOver(run, samples.length, began); ) {
      driver.prepare();
      const start = performance.now();
      world.step();
      samples.push({ ms: performance.now() - start });
    }
    return samples;
  };
  time({ ...RUNS.warmUp, minFrames: workload.leadIn ?? 2 });
  const samples = time(frames ? { ...RUNS.timed, minFrames: frames, maxFrames: frames } : RUNS.timed);
  const { particles, heapUsedBytes } = world.stats();
  const note = 'The game thread alone, in Node.';
  return { samples, count: workload.count?.() ?? particles, figures: { heapMB: heapUsedBytes / 2 ** 20 }, note };
}
