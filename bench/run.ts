import { parseArgs } from 'node:util';
import { checkChoice } from '../src/shared/check.js';
import { GL_CHOICES, type GlChoice } from './harness/node/browser.js';
import { caseNames, type FoundCase, loadCase } from './harness/node/cases.js';
import { measure } from './harness/node/measure.js';
import { looksAlike } from './harness/node/pictures.js';
import { describeResults, headline, type Result } from './harness/node/report.js';
import { serveContender } from './harness/node/site.js';
import { measureStepped } from './harness/node/stepped.js';
import { WAYS_IN } from './harness/protocol.js';

const USAGE = `npm run bench -- [case]... [options]

Cases: ${caseNames().join(', ')}. With none named, all run.

  --whole       measure the whole frame, drawing included, and compare the contenders' pictures
  --gl A,B      draw with llvmpipe, swiftshader or gpu. Otherwise Chromium chooses
  --json        run each case's main size and variant, and end with a line of JSON
  --size N      run this size alone
  --variant A,B run these variants of a case, or all
  --only A,B    run these contenders alone
  --frames N    time this many frames
  --transport T carry our frames by shared memory (shared, the default) or by copy
  --via V       run ours by mount (the default), by attach in a host's worker, or stepped by hand in Node
  --antialias   give every contender a multisampled canvas
  --profile     write a CPU profile of each thread to .cache/bench, and list its busiest functions
  --no-picture  skip the uncut frame, which can take seconds without a GPU. Pictures go to .cache/bench`;

try {
  const { names, options } = readArguments();
  if (options.help) console.log(USAGE);
  else {
    for (const benchCase of await Promise.all(names.map(loadCase))) {
      for (const gl of options.gl) {
        for (const variant of chooseVariants(benchCase, options)) await runCase(benchCase, variant, gl, options);
      }
    }
  }
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}

type Options = ReturnType<typeof readArguments>['options'];

function readArguments() {
  const [flag, text] = [{ type: 'boolean' }, { type: 'string' }] as const;
  const { values, positionals } = parseArgs({
    options: {
      whole: flag,
      gl: text,
      variant: text,
      antialias: flag,
      json: flag,
      size: text,
      only: text,
      frames: text,
      transport: text,
      via: text,
      profile: flag,
      'no-picture': flag,
      help: flag,
    },
    allowPositionals: true,
  });
  const count = (name: 'size' | 'frames') => {
    if (values[name] === undefined) return undefined;
    const value = Number(values[name]);
    if (!Number.isInteger(value) || value < 1) throw new Error(`--${name} takes a whole number above 0.`);
    return value;
  };
  const transport = values.transport && checkChoice('--transport', values.transport, ['shared', 'copy'] as const);
  const options = {
    ...values,
    transport: transport || undefined,
    via: checkChoice('--via', values.via ?? 'mount', WAYS_IN),
    gl: values.gl?.split(',').map((name) => checkChoice('--gl', name, GL_CHOICES)) ?? [undefined],
    size: count('size'),
    frames: count('frames'),
    only: values.only?.split(','),
  };
  if (options.whole && options.profile) throw new Error('--profile belongs to the CPU measure. Leave out --whole.');
  if (options.whole && options.via === 'stepped') throw new Error('--via stepped draws nothing. Leave out --whole.');
  if (options.antialias && options.via === 'attach') throw new Error('The host of --via attach has no antialiasing.');
  return { names: positionals.length > 0 ? positionals : caseNames(), options };
}

async function runCase(
  benchCase: FoundCase,
  variant: string,
  gl: GlChoice | undefined,
  options: Options,
): Promise<void> {
  if (benchCase.needsModels && !process.env.TWINLOOP_MODELS) {
    console.log(`${benchCase.name} is skipped, because TWINLOOP_MODELS is not set.`);
    return;
  }
  const { frames, profile, json, transport, via, antialias = false } = options;
  // The other cases count the wait for the GPU already, or draw nothing.
  const hasFrames = benchCase.contenders.some(({ kind }) => kind !== 'trial');
  const whole = Boolean(options.whole) && hasFrames && !benchCase.timeDrain;
  const common = { benchCase, variant, whole, gl, antialias, frames, profile, transport, via };
  const sizes = options.size ? [options.size] : json ? [benchCase.jsonSize] : benchCase.sizes;
  const results: Result[] = [];
  for (const contender of chooseContenders(benchCase, options.only)) {
    if (transport && contender.isOurs && contender.kind === 'trial') {
      console.error(`${contender.name} times itself, and picks its own transport.`);
    }
    const site = via === 'stepped' && contender.kind === 'game' ? undefined : await serveContender(contender, via);
    for (const size of sizes) {
      const job = { ...common, contender, size, picture: !options['no-picture'] };
      try {
        results.push({ contender, size, ...(await (site ? measure(site.url, job) : measureStepped(job))) });
      } catch (error) {
        console.error(`${benchCase.name}: ${contender.name} failed at ${size}. ${(error as Error).message}`);
        process.exitCode = 1;
      }
    }
    await site?.close();
  }
  for (const size of sizes) {
    const atSize = results.filter((result) => result.size === size);
    const name = [benchCase.name, variant].filter(Boolean).join(', ');
    console.log(`\n${name} at ${size.toLocaleString('en-US')}: ${benchCase.title}`);
    if (atSize.length === 0) continue;
    console.log(`  ${nameMeasure(benchCase, atSize[0], whole)}, on ${atSize[0].renderer ?? 'no GL'}`);
    console.log(describeResults(benchCase, atSize, whole));
    // On the small canvas of the CPU measure, how a library treats what is smaller than a pixel decides the picture.
    if (whole && benchCase.samePicture) comparePictures(benchCase, atSize);
  }
  if (json) console.log(JSON.stringify(summarize(benchCase, results)));
}

function nameMeasure({ statistic }: FoundCase, { processMs }: Result, whole: boolean): string {
  if (!whole) return statistic === 'max' ? 'The longest frame' : 'The median';
  return `The whole frame, ${processMs === undefined ? 'by the clock' : "as CPU time of all the browser's processes"}`;
}

function comparePictures({ pictureTolerance }: FoundCase, results: Result[]): void {
  const ours = results.find(({ contender }) => contender.name === 'ours')?.picture;
  for (const { contender, picture } of results) {
    if (!ours || !picture || looksAlike(ours, picture, pictureTolerance)) continue;
    console.error(`${contender.name} does not show the same picture as ours. Compare ${picture.file} and ${ours.file}`);
    process.exitCode = 1;
  }
}

function chooseVariants({ name, variants }: FoundCase, { variant, json }: Options): string[] {
  if (variant === undefined) return json ? variants.slice(0, 1) : variants;
  if (variant === 'all') return variants;
  if (!variants[0]) throw new Error(`${name} has no variants.`);
  return variant.split(',').map((wanted) => checkChoice(`a variant of ${name}`, wanted, variants));
}

function chooseContenders({ name, contenders }: FoundCase, only: string[] | undefined) {
  const known = contenders.map((contender) => contender.name);
  const unknown = only?.find((wanted) => !known.includes(wanted));
  if (unknown !== undefined) throw new Error(`${name} has no contender "${unknown}". Try ${known.join(', ')}.`);
  return contenders.filter((contender) => only?.includes(contender.name) ?? true);
}

function summarize(benchCase: FoundCase, results: Result[]) {
  const ms = (result: Result) => Number(headline(benchCase, result).toPrecision(4));
  const ours = results.find(({ contender }) => contender.name === 'ours');
  const peers = results.filter(({ contender }) => !contender.isOurs);
  return {
    case: benchCase.name,
    oursMs: ours ? ms(ours) : null,
    peersMs: Object.fromEntries(peers.map((peer) => [peer.contender.name, ms(peer)])),
  };
}
