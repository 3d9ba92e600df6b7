// Takes one contender at one size through its phases, in a browser of its own.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Browser, Page } from 'playwright';
import { WHOLE_CANVAS_SIZE } from '../case.js';
import type { Figures, FramePage, Run, Sample, Setting, TrialPage } from '../protocol.js';
import { type GlChoice, isSoftware, launch, nameRenderer, timeProcesses } from './browser.js';
import type { Contender, FoundCase } from './cases.js';
import { encodePng, type PictureSummary, summarizePicture } from './pictures.js';
import { describeProfile } from './report.js';
import { attachThreads, sampleCpu, sampleGarbage } from './threads.js';

const OUTPUT = resolve(import.meta.dirname, '../../../.cache/bench');
/** The peers' banners, and the driver's remark on the drain. */
const CONSOLE_NOISE = /Babylon\.js v|powered by|GPU stall due to ReadPixels/i;

/** Slow contenders run out of budget, and get fewer frames. */
export const RUNS = {
  warmUp: { kind: 'warm-up', uncut: false, minFrames: 2, maxFrames: 300, budgetMs: 1000 },
  shortWarmUp: { kind: 'warm-up', uncut: false, minFrames: 1, maxFrames: 100, budgetMs: 300 },
  timed: { kind: 'timed', uncut: false, minFrames: 5, maxFrames: 200, budgetMs: 2000 },
  garbage: { kind: 'profiled', uncut: false, minFrames: 1, maxFrames: 60, budgetMs: 300 },
  cpu: { kind: 'profiled', uncut: false, minFrames: 5, maxFrames: 1000, budgetMs: 2000 },
  picture: { kind: 'picture', uncut: true, minFrames: 1, maxFrames: 1, budgetMs: 0 },
  whole: { kind: 'timed', uncut: true, minFrames: 2, maxFrames: 200, budgetMs: 1500 },
} satisfies Record<string, Run>;

/** A first uncut frame that takes longer than this is measure enough: what it costs to be first is lost in it. */
const LONG_FRAME_MS = 4000;

export interface Job extends Omit<Setting, 'canvasSize'> {
  benchCase: FoundCase;
  contender: Contender;
  /** Measures the whole frame, and not the CPU's part alone. */
  whole?: boolean;
  gl?: GlChoice;
  /** Overrides how many frames are timed, and caps the other phases. */
  frames?: number;
  profile?: boolean;
  picture: boolean;
}

export interface Measurement {
  samples: (Pick<Sample, 'ms'> & Partial<Sample>)[];
  /** The CPU time of all the browser's processes for a whole frame, where that is the measure. */
  processMs?: number;
  renderer?: string;
  count?: number;
  /** Bytes a frame. */
  garbage?: number;
  picture?: PictureSummary & { file: string; vertices: number };
  figures?: Figures;
  note?: string;
}

export async function measure(url: string, job: Job): Promise<Measurement> {
  // A browser, not just a page, because pages share the GPU process's cache of compiled shaders.
  const browser = await launch(job.gl);
  try {
    const page = await browser.newPage();
    const failed = new Promise<never>((_, reject) => {
      page.on('pageerror', reject);
      page.on('crash', () => reject(new Error('The page crashed.')));
    });
    page.on('console', (message) => {
      if (!CONSOLE_NOISE.test(message.text())) console.error(`${job.contender.name}: ${message.text()}`);
    });
    const phases = job.contender.kind === 'trial' ? runTrial : runFrames;
    const { processMs, ...rest } = await Promise.race([failed, page.goto(url).then(() => phases(page, job))]);
    const renderer = await nameRenderer(page, job.gl);
    return { ...rest, renderer, processMs: isSoftware(renderer) ? processMs : undefined };
  } finally {
    await browser.close();
  }
}

async function runTrial(page: Page, { size, frames, benchCase }: Job): Promise<Measurement> {
  const { ms, ...rest } = await call(page, 'trial', size, frames ?? benchCase.frames ?? RUNS.timed.maxFrames);
  return { samples: ms.map((ms) => ({ ms })), ...rest };
}

async function runFrames(page: Page, job: Job): Promise<Measurement> {
  const { benchCase, size, variant, antialias, transport, via, whole } = job;
  const canvasSize = whole ? WHOLE_CANVAS_SIZE : benchCase.canvasSize;
  const { leadIn, note } = await call(page, 'setUp', { size, variant, canvasSize, antialias, transport, via });
  // Some of a lead-in's work, such as impostors, starts only once what the first frames asked for is ready.
  for (const frames of [RUNS.warmUp.minFrames, leadIn - RUNS.warmUp.minFrames]) {
    if (frames > 0) await runExactly(page, RUNS.warmUp, frames);
    await call(page, 'settle');
  }
  await run(page, whole ? RUNS.shortWarmUp : RUNS.warmUp, job.frames);
  const measurement = await (whole ? timeWhole : timeCpu)(page, job);

  const { count, figures } = await call(page, 'summarize');
  if (!(Math.abs(count - size) <= benchCase.countTolerance * size)) {
    throw new Error(`${count} elements are live, and the size is ${size}.`);
  }
  return { ...measurement, count, figures, note };
}

async function timeCpu(page: Page, job: Job): Promise<Measurement> {
  const { benchCase } = job;
  const frames = job.frames ?? benchCase.frames;
  const timed = await (frames ? runExactly(page, RUNS.timed, frames) : run(page, RUNS.timed));
  const threads = await attachThreads(page);
  const garbage = await sampleGarbage(threads, () => run(page, RUNS.garbage, job.frames));
  if (job.profile) {
    const { result, profiles } = await sampleCpu(threads, () => run(page, RUNS.cpu, job.frames));
    for (const { thread, profile } of profiles) {
      const file = save(job, `${thread}.cpuprofile`, JSON.stringify(profile));
      console.error(`${file}\n${describeProfile(profile, result.length)}`);
    }
  }
  return {
    samples: benchCase.timeDrain ? timed.map(withDrain) : timed,
    garbage: garbage.bytes / garbage.result.length,
    picture: job.picture ? await checkPicture(page, job, await run(page, RUNS.picture)) : undefined,
  };
}

/** The first uncut frame gives the picture, warms the rasteriser, and tells how many more fit in the budget. */
async function timeWhole(page: Page, job: Job): Promise<Measurement> {
  const { minFrames, maxFrames, budgetMs } = RUNS.whole;
  const time = async (phase: Run, frames: number) => {
    // Ticks that the last run left undrawn must not be caught up with inside the timer.
    await runExactly(page, RUNS.warmUp, 1);
    const browser = page.context().browser() as Browser;
    const { result, cpuMs } = await timeProcesses(browser, () => runExactly(page, phase, frames));
    const samples = result.map(withDrain);
    const frameMs = samples.reduce((sum, { ms }) => sum + ms, 0) / samples.length;
    const fitting = Math.min(Math.max(Math.round(budgetMs / frameMs), minFrames), maxFrames);
    return { samples, processMs: cpuMs / samples.length, frameMs, fitting };
  };
  let timed = await time(RUNS.picture, 1);
  const picture = await checkPicture(page, job, timed.samples);
  if (job.frames) timed = await time(RUNS.whole, job.frames);
  else if (Math.min(timed.frameMs, timed.processMs) < LONG_FRAME_MS) {
    timed = await time(RUNS.whole, timed.fitting);
    // A short first frame is mostly what it costs to be first, and so gave too low a count.
    if (timed.fitting > 2 * timed.samples.length) timed = await time(RUNS.whole, timed.fitting);
  }
  return { samples: timed.samples, processMs: timed.processMs, picture };
}

async function checkPicture(page: Page, job: Job, [{ vertices }]: Sample[]): Promise<Measurement['picture']> {
  const picture = await call(page, 'picture');
  if (!picture) throw new Error('No uncut frame was drawn.');
  const file = save(job, 'png', encodePng(picture));
  if (!job.benchCase.checkPicture(picture)) throw new Error(`The uncut frame does not show what it should: ${file}`);
  return { ...summarizePicture(picture), file, vertices };
}

function withDrain(sample: Sample): Sample {
  return { ...sample, ms: sample.ms + sample.drainMs };
}

function run(page: Page, phase: Run, mostFrames = Infinity) {
  return call(page, 'run', { ...phase, maxFrames: Math.min(phase.maxFrames, mostFrames) });
}

function runExactly(page: Page, phase: Run, frames: number) {
  return call(page, 'run', { ...phase, minFrames: frames, maxFrames: frames });
}

type Calls = FramePage & TrialPage;

function call<Name extends keyof Calls>(page: Page, name: Name, ...args: Parameters<Calls[Name]>) {
  const reply = page.evaluate(([name, args]) => Object(contender)[name](...args), [name, args] as [string, unknown[]]);
  return reply as ReturnType<Calls[Name]>;
}

function save({ benchCase, variant, size, contender, whole }: Job, ending: string, content: string | Buffer): string {
  const name = [benchCase.name, variant, size, contender.name].filter(Boolean).join('-');
  const file = resolve(OUTPUT, whole ? 'whole' : '', `${name}.${ending}`);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
  return file;
}
