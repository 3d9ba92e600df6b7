import { randomInt } from 'node:crypto';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { ENGINES, type Engine, openTab } from '../../scripts/engines/index.js';
import { checkChoice, checkNumber, POSITIVE } from '../../src/shared/check.js';
import { MEGABYTE } from '../../src/shared/heap.js';
import { SCENARIOS } from './abuse.js';
import { FAULTS } from './board.js';
import { spawnNodeThread } from './node-thread.js';
import { type StressOptions, type StressResult, stress } from './stress.js';

const USAGE = `npm run stress -- [options]

  --seconds N      run for about this long, shared between the hosts and transports (default 20)
  --seed N         repeat the abuse of an earlier run (default: a random seed)
  --host A,B       any of node, ${ENGINES.join(', ')} (default node,chromium)
  --transport A,B  shared, copy or both (default both)
  --scenario A,B   take these in turn (default all): ${Object.keys(SCENARIOS).join(', ')}
  --json           print the last line alone`;

const HANG_SECONDS = 15;

try {
  await run();
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}

async function run(): Promise<void> {
  const [flag, text] = [{ type: 'boolean' }, { type: 'string' }] as const;
  const { values } = parseArgs({
    options: { seconds: text, seed: text, host: text, transport: text, scenario: text, json: flag, help: flag },
  });
  if (values.help) return console.log(USAGE);
  const hosts = choose('--host', values.host ?? 'node,chromium', ['node', ...ENGINES]);
  const transports = choose('--transport', values.transport, ['shared', 'copy']);
  const runs = hosts.flatMap((host) => transports.map((transport) => ({ host, transport })));
  const options = {
    seconds: checkNumber('--seconds', Number(values.seconds ?? 20), POSITIVE) / runs.length,
    seed: checkNumber('--seed', Number(values.seed ?? randomInt(2 ** 31)), { integer: true, min: 0, max: 2 ** 32 - 1 }),
    scenarios: choose('--scenario', values.scenario, Object.keys(SCENARIOS)),
    hangSeconds: HANG_SECONDS,
  };
  const totals = { handoffs: 0, torn: 0, lost: 0, reordered: 0, hangs: 0 };
  for (const { host, transport } of runs) {
    const result = await (host === 'node'
      ? stress(spawnNodeThread, { ...options, transport })
      : stressIn(host, { ...options, transport }));
    const title = `${host}, ${transport}`;
    for (const name of ['handoffs', ...FAULTS] as const) totals[name] += result[name];
    if (!values.json) console.log(`${title}, seed ${options.seed}, ${result.rounds} rounds\n${describe(result)}`);
    if (!result.failure) continue;
    console.error(`FAILED in ${title}. ${result.failure}`);
    process.exitCode = 1;
  }
  console.log(JSON.stringify(totals));
}

function choose<const Name extends string>(option: string, list: string | undefined, names: Name[]): Name[] {
  return list?.split(',').map((name) => checkChoice(option, name, names)) ?? names;
}

async function stressIn(engine: Engine, options: StressOptions): Promise<StressResult> {
  const { serveContender } = await import('../harness/node/site.js');
  const file = join(import.meta.dirname, 'browser-page.ts');
  const site = await serveContender({ name: 'stress', kind: 'trial', isOurs: true, file });
  try {
    const tab = await openTab(engine);
    try {
      await tab.goto(site.url);
      return await tab.evaluate((options) => runStress(options), options);
    } finally {
      await tab.close();
    }
  } finally {
    await site.close();
  }
}

function describe(result: StressResult): string {
  const count = (value: number) => value.toLocaleString('en-US');
  const size = (bytes: number) => `${count(+(bytes / MEGABYTE).toFixed(2))} MB`;
  const latencies = Object.entries(result.latencyMs).map(([name, ms]) => `${name} ${+ms.toPrecision(2)} ms`);
  return [
    `  handoffs    ${count(result.handoffs)} consumed, ${count(result.skipped)} skipped`,
    `  checked     ${count(result.compared)} worlds, ${count(result.commands)} commands, ${size(result.checkedBytes)}`,
    `  latency     ${latencies.join(', ')}`,
    `  high water  payload ${size(result.payloadBytes)}, heap ${size(result.heapUsedBytes)}, ` +
      `backlog ${size(result.backlogBytes)}, ${count(result.components)} components`,
    `  faults      ${FAULTS.map((name) => `${result[name]} ${name}`).join(', ')}`,
  ].join('\n');
}
