import { createWorld } from 'twinloop/game';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { Parser } from '../../../src/game-thread/assets/gltf/parser.js';
import { SharedLoads } from '../../../src/game-thread/assets/shared-loads.js';
import { GltfBuilder, PNG, triangleGltf } from './gltf-builder.js';
import { serve } from './server.js';

beforeEach(() => void vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] }));
afterEach(() => void vi.useRealTimers().unstubAllGlobals());

const pass = (seconds) => vi.advanceTimersByTime(seconds * 1000);

/** `vi.waitFor` and `expect.poll` would move the fake clock. */
async function until(isDone) {
  while (!isDone()) await new Promise((resolve) => setTimeout(resolve, 1));
}

describe('a download', () => {
  test.each([
    ['no headers', 300, () => {}, 0],
    ['no more bytes', 30, (response) => response.write('glTF'), 4],
  ])('that gets %s for %i seconds fails, and hangs up', async (_, seconds, answer, bytes) => {
    let [connection, loaded] = [undefined, 0];
    const { base } = await serve({ 'a.glb': (response) => (connection = response) });
    const load = createWorld().loadModel(`${base}a.glb`, { onProgress: (progress) => (loaded = progress.loaded) });
    await until(() => connection);
    answer(connection);
    await until(() => loaded === bytes);
    pass(seconds);
    await expect(load).rejects.toThrow(new RegExp(`^ASSET_FETCH_FAILED.*a\\.glb stalled.* ${seconds} seconds`));
    await until(() => connection.destroyed);
    expect(vi.getTimerCount()).toBe(0);
  });

  test('may be slow, and may wait in line behind a slow one', async () => {
    const responses = {};
    const hold = (name) => (response) => (responses[name] = response);
    const { base } = await serve({ slow: hold('slow'), queued: hold('queued') });
    const world = createWorld();
    let loaded = 0;
    const slow = world.loadTexture(`${base}slow`, { onProgress: (progress) => (loaded = progress.loaded) });
    await until(() => responses.slow);
    const queued = world.loadTexture(`${base}queued`);
    await until(() => responses.queued);
    for (let sent = 0; sent < 4; sent++) {
      pass(sent === 0 ? 299 : 29);
      responses.slow.write(PNG.subarray(sent, sent + 1));
      await until(() => loaded > sent);
    }
    responses.slow.end(PNG.subarray(4));
    responses.queued.end(PNG);
    expect((await Promise.all([slow, queued])).map(({ name }) => name)).toEqual([`${base}slow`, `${base}queued`]);
  });

  test("of a model's texture that stalls is reported, and the model loads", async () => {
    const { base, requests } = await serve({ 'a.glb': new GltfBuilder().textured('a.png').glb(), 'a.png': () => {} });
    const world = createWorld();
    const load = world.loadModel(`${base}a.glb`);
    await until(() => requests.includes('a.png'));
    pass(300);
    expect((await load).lods[0].parts).toHaveLength(1);
    expect(world.problems.map(({ message }) => message)).toEqual([expect.stringMatching(/a\.png stalled/)]);
  });

  test('is given up when another file of its model fails', async () => {
    const builder = triangleGltf();
    builder.json.bufferViews.push({ buffer: 1, byteLength: 4 });
    const json = { ...builder.json, buffers: [{ uri: 'stalled.bin' }, { uri: 'missing.bin' }] };
    const held = [];
    const hold = (response) => held.push(response);
    const { base } = await serve({ 'a.gltf': JSON.stringify(json), 'stalled.bin': hold, 'missing.bin': hold });
    const load = createWorld().loadModel(`${base}a.gltf`);
    await until(() => held.length === 2);
    held[0].writeHead(404).end();
    await expect(load).rejects.toThrow(/^ASSET_MISSING_PART/);
    await until(() => held[1].destroyed);
  });
});

test('a value that is finished as its last caller leaves is discarded', async () => {
  const discarded = [];
  const loads = new SharedLoads((value) => discarded.push(value));
  const controller = new AbortController();
  const left = loads.join('a', { signal: controller.signal }, async () => 'left');
  controller.abort();
  await expect(left).rejects.toThrow(/^ABORTED/);
  expect(await loads.join('a', {}, async () => 'taken')).toBe('taken');
  expect(discarded).toEqual(['left']);
});

describe("the parser's worker", () => {
  function startJobs() {
    const workers = [];
    class FakeWorker {
      orders = [];
      stopped = false;
      constructor() {
        workers.push(this);
      }
      postMessage({ id, request }) {
        this.orders.push(request ? `parse ${id}` : `abort ${id}`);
      }
      terminate() {
        this.stopped = true;
      }
    }
    vi.stubGlobal('Worker', FakeWorker);
    const parser = new Parser();
    const controller = new AbortController();
    const parse = (signal = new AbortController().signal) =>
      parser.parse({}, { signal, onProgress() {} }).catch((error) => error.code ?? error);
    const reply = (data) => workers.at(-1).onmessage({ data });
    return { workers, parse, reply, abort: () => controller.abort('left'), ends: [parse(controller.signal), parse()] };
  }

  test.each(['before', 'after'])('is replaced if it is busy with a job %s that is aborted', async (when) => {
    const { workers, reply, abort, ends } = startJobs();
    if (when === 'after') abort();
    reply({ id: 0, busy: true });
    abort();
    reply({ id: 1, model: 'model' });
    expect(await Promise.all(ends)).toEqual(['left', 'model']);
    expect([workers[0].stopped, workers[1].orders]).toEqual([true, ['parse 1']]);
  });

  test('is kept while it is busy with a job that is still wanted', async () => {
    const { workers, reply, abort, ends } = startJobs();
    reply({ id: 1, busy: true });
    abort();
    reply({ id: 1, model: 'model' });
    expect(await Promise.all(ends)).toEqual(['left', 'model']);
    expect(workers.map(({ orders }) => orders)).toEqual([['parse 0', 'parse 1', 'abort 0']]);
  });

  test.each([
    ['WORKER_DIED', 'falls silent', () => pass(90)],
    ['WORKER_DIED', 'sends what cannot be received', (worker) => worker.onmessageerror()],
    ['WORKER_LOAD_FAILED', 'does not load', (worker) => worker.onerror(new Event('error'))],
  ])('ends its jobs with %s if it %s, and the next job gets another', async (code, _, spoil) => {
    const { workers, parse, reply, ends } = startJobs();
    spoil(workers[0]);
    expect(await Promise.all(ends)).toEqual([code, code]);
    const next = parse();
    reply({ id: 2, model: 'model' });
    expect([await next, ...workers.map(({ stopped }) => stopped)]).toEqual(['model', true, false]);
  });
});
