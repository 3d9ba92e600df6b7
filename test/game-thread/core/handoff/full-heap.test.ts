import fc from 'fast-check';
import {
  boxModel,
  burst,
  Component,
  column,
  createWorld,
  defineMaterial,
  emitter,
  InstanceBatch,
  Panel,
  ParticleSystem,
  PointLight,
  SkeletalMesh,
  StaticMesh,
  skeletalMeshes,
  sphereModel,
  sprites,
  text,
} from 'twinloop/game';
import { describe, expect, onTestFinished, test } from 'vitest';
import { GameLoop } from '../../../../src/game-thread/core/loop/game-loop.js';
import { BUILT_IN_PROXIES } from '../../../../src/render-thread/features.js';
import { MEGABYTE } from '../../../../src/shared/heap.js';
import { connectedPair, HandoffPair, Note, nextTask, track } from '../../../fixtures/handoff-pair.js';
import { createOddCharacter } from '../../skeletal/odd-character.js';

const glb = await createOddCharacter();
const many = (count, create) => Array.from({ length: count }, (_, index) => create(index));

/** Takes the heap to its last byte. */
class Ballast extends Component {
  proxy = undefined;

  fill() {
    for (let bytes = this.link.heap.limitBytes; bytes >= 64; ) {
      const pointer = this.link.heap.tryAllocate(bytes);
      if (pointer) this.link.heap.free(pointer);
      if (pointer) this.link.reserve(bytes, 'ballast');
      else bytes /= 2;
    }
  }
}

/** Each sets a world up, and returns what then needs more room. */
const FEATURES = {
  'moving meshes'(world) {
    const model = boxModel();
    const meshes = many(500, () => world.add(new StaticMesh(model)));
    return () => meshes.map((mesh) => mesh.position.setX(1));
  },
  'a new model': (world) => () => world.add(new StaticMesh(sphereModel())),
  instances: (world) => () => world.add(new InstanceBatch(boxModel())).addInstances(900),
  'a first stroke'(world) {
    const mesh = world.add(new StaticMesh(sphereModel()));
    return () => mesh.paintSphere({ center: [0, 0, 0], radius: 2, color: 'red' });
  },
  'lines of one tick'(world) {
    const ends = new Float32Array(6000).map((_, index) => index);
    let isDrawing = false;
    world.onTick(() => isDrawing && world.lines.segments(ends));
    return () => {
      isDrawing = true;
    };
  },
  'lasting lines'(world) {
    world.lines.line([0, 0, 0], [1, 0, 0], { lifetime: Infinity });
    const ends = new Float32Array(6000).map((_, index) => index);
    return () => world.lines.segments(ends, { lifetime: Infinity });
  },
  labels(world) {
    world.lines.label('first', [0, 0, 0], { lifetime: Infinity });
    return () => many(200, (index) => world.lines.label(`label ${index}`, [index, 0, 0], { lifetime: Infinity }));
  },
  panels(world) {
    const content = column({}, [text('first')]);
    world.add(new Panel({ content }));
    return () => content.add(...many(20, (index) => text(`row ${index}`)));
  },
  particles(world) {
    const sparks = emitter({ capacity: 1000, spawn: [burst(1000)], render: [sprites()] });
    world.add(new ParticleSystem([sparks]));
    return () => world.add(new ParticleSystem([sparks]));
  },
  async crowds(world) {
    const render = [skeletalMeshes({ meshes: [await world.loadModel(glb.slice())] })];
    return () => world.add(new ParticleSystem([emitter({ capacity: 100, spawn: [burst(100)], render })]));
  },
  async characters(world) {
    const model = await world.loadModel(glb.slice());
    return () => world.add(new SkeletalMesh(model));
  },
  lights: (world) => () => world.add(new PointLight()),
  materials(world) {
    const mesh = world.add(new StaticMesh(boxModel()));
    const material = defineMaterial({ surface: `surface.color = vec3(0.5);${' '.repeat(2000)}` });
    return () => Object.assign(mesh, { material });
  },
};

/** A renderer whose proxies note how much they were sent, but for the digits of pointers and ids. */
function openPair(transport) {
  const living = new Set();
  const sizeOf = (data) => JSON.stringify(data).replace(/-?[\d.]+(e-?\d+)?/g, '0').length;
  const recorder = (name) => () => {
    const got = { name, commands: 0, records: [] };
    living.add(got);
    return {
      message(data) {
        got.commands += sizeOf(data);
      },
      command(_opcode, _pointer, bytes) {
        got.commands += bytes;
      },
      records({ channel, bytes }) {
        got.records[channel] = bytes;
      },
      dispose: () => living.delete(got),
    };
  };
  const registry = Object.fromEntries(Object.keys(BUILT_IN_PROXIES).map((name) => [name, recorder(name)]));
  const pair = connectedPair({ transport, registry });
  const cycles = (count) => many(count, () => pair.cycle());
  return Object.assign(pair, {
    cycles,
    async settle() {
      for (const fence = track(pair.world.fence()); !fence.done; await nextTask()) pair.cycle();
    },
    describe: () => [...living].map(({ name, commands, records }) => `${name} ${commands} [${records}]`),
    replay() {
      living.clear();
      pair.connect();
      cycles(1);
    },
  });
}

describe.each(['shared', 'copy'])('on the %s transport', (transport) => {
  test.each(Object.keys(FEATURES))('goes on with nothing lost once there is room for %s', async (name) => {
    const [calm, full] = [openPair(transport), openPair(transport)];
    const [growCalm, growFull] = [await FEATURES[name](calm.world), await FEATURES[name](full.world)];
    for (const pair of [calm, full]) await pair.settle();
    growCalm();
    await calm.settle();
    calm.cycles(5);

    const ballast = full.world.add(new Ballast());
    full.cycles(1);
    ballast.fill();
    let isGrown = false;
    const grow = () => {
      if (!isGrown) growFull();
      isGrown = true;
      full.cycles(5);
    };
    expect(grow).toThrow('HEAP_FULL');
    expect(grow).toThrow('HEAP_FULL');
    full.world.remove(ballast);
    if (full.engine.canMakeRoom) full.engine.makeRoom();
    else full.tick();
    full.frame();
    full.engine.settle();
    grow();
    await full.settle();

    // A proxy has had the same changes as in a calm world, or else has been sent the whole of them afresh.
    const expected = calm.describe();
    calm.replay();
    expect(full.describe()).toHaveLength(expected.length);
    expect([...expected, ...calm.describe()]).toEqual(expect.arrayContaining(full.describe()));
    expect(full.errors).toEqual([]);
  });

  test('shows each proxy as of one publication, and all of them in the end, whenever the heap is full (seed 1)', () => {
    const names = 'add user remove say count count spike fill free tick tick tick take take acknowledge wire'.split(
      ' ',
    );
    const action = fc.tuple(fc.constantFrom(...names), fc.nat(1000));
    const property = fc.property(fc.array(action, { minLength: 60, maxLength: 200, size: 'max' }), (actions) => {
      const pair = connectedPair({ transport, heapLimit: 1 });
      const { world, engine, ends } = pair;
      const { heap, publisher, components } = engine;
      const release = heap.release.bind(heap);
      heap.free = (pointer) => {
        heap.f64[pointer / 8] = -1;
        release(pointer);
      };
      const [added, ballast, published] = [[], new Ballast(), new Map()];
      const notes = () => [...components.links.values()].map((link) => link.component).filter((one) => one.words);
      const choose = (number) => notes()[number % notes().length];
      const states = () => notes().map(({ link, words, number }) => `${link.id} ${words} ${number}`);
      const held = () => [...pair.proxies].map(([id, { words, number }]) => `${id} ${words} ${number()}`);
      const perform = {
        add: () => added.push(world.add(new Note())),
        user(number) {
          perform.add();
          added.at(-1).used = added.at(-1).link.use(number % 2, () => new Note());
        },
        remove: (number) => added.splice(number % added.length, 1).map((note) => world.remove(note)),
        say: (number) => choose(number)?.say('x'.repeat(number % 300)),
        count: (number) => choose(number)?.count(number),
        spike: (number) => choose(number)?.count(number, 8 + number * 64),
        fill: () => (ballast.link ? ballast : world.add(ballast)).fill(),
        free: () => world.remove(ballast),
        tick() {
          pair.tick();
          // Otherwise some proxies are still as they were, until the ring has room to destroy them.
          if (publisher.changes.destroysDue === 0) published.set(publisher.publication, states());
        },
        take: () => pair.mirror.receive(),
        acknowledge: () => pair.mirror.acknowledge(),
        wire(number) {
          Object.assign(number % 2 ? ends.toGame : ends.toRenderer, { held: number % 3 === 0 }).deliver();
        },
      };
      for (const [name, number] of actions) {
        try {
          perform[name](number);
        } catch (error) {
          if (error.code !== 'HEAP_FULL') throw error;
        }
        const shown = published.get(pair.mirror.taken.publication);
        expect(held().filter((state) => shown && !shown.includes(state))).toEqual([]);
      }
      for (const number of [1, 2]) perform.wire(number);
      perform.free();
      pair.frame();
      engine.settle();
      for (let tries = 0; tries < 100 && (engine.canMakeRoom || tries === 0); tries++) {
        engine.makeRoom();
        pair.frame();
        engine.settle();
      }
      pair.cycle();
      expect([pair.errors, held().sort()]).toEqual([[], states().sort()]);
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });

  test('needs no room to destroy more proxies than the ring holds, or to replace the renderer', () => {
    const pair = connectedPair({ transport, commandBlockBytes: 2 ** 16 });
    const { world, engine } = pair;
    const heapAtStart = engine.heap.usedBytes;
    const notes = many(13_000, () => world.add(new Note()));
    const ballast = world.add(new Ballast());
    for (const note of notes) note.count(1);
    many(3, () => pair.cycle());
    ballast.fill();
    for (const note of notes) note.count(2);
    pair.cycle();
    pair.connect();
    do pair.cycle();
    while (engine.midTick);
    expect([...pair.proxies.values()].map(({ number }) => number())).toEqual(Array(13_000).fill(2));
    for (const component of [...notes, ballast]) world.remove(component);
    do pair.cycle();
    while (engine.midTick);
    pair.cycle();
    expect([pair.errors, pair.proxies.size, engine.heap.usedBytes]).toEqual([[], 0, heapAtStart]);
  });

  test('sends the changed pages of a column whose records a full heap kept back', () => {
    let read;
    const createProxy = ({ heap }) => ({
      records({ channel, pointer }) {
        if (channel === 0) read = () => heap.f32[pointer / 4];
      },
      dispose() {},
    });
    const quiet = Object.keys(BUILT_IN_PROXIES).map((name) => [name, () => ({ dispose() {} })]);
    const pair = connectedPair({
      transport,
      registry: { ...Object.fromEntries(quiet), 'instance-batch': createProxy },
    });
    const batch = pair.world.add(new InstanceBatch(boxModel()));
    const ballast = pair.world.add(new Ballast());
    batch.addInstances(1);
    pair.cycle();
    ballast.fill();
    pair.world.remove(ballast);
    batch.write({ positions: [7, 0, 0], teleport: true });
    batch.publish = (link, fresh) => {
      InstanceBatch.prototype.publish.call(batch, link, fresh);
      link.command(0, 10_000);
    };
    many(2, () => pair.cycle());
    expect([pair.errors, read()]).toEqual([[], 7]);
  });

  test.each(['a tick', 'a publication'])('frees what is removed while %s has stopped the loop', async (where) => {
    const pair = new HandoffPair({ transport });
    const { world } = pair;
    const thrown = [];
    const loop = new GameLoop(pair.engine, (error) => thrown.push(error.code));
    onTestFinished(() => loop.dispose());
    const drawUntil = async (promise) => {
      const state = track(promise);
      for (; !state.done && !state.error; await nextTask()) pair.frame();
      return state.error?.code;
    };
    const [note, ballast] = [world.add(new Note()), world.add(new Ballast())];
    await drawUntil(pair.connect(loop));
    ballast.fill();
    world.onTick(() => (where === 'a tick' ? note.count(world.tick, 10_000) : note.say('x'.repeat(10_000))));
    expect(await drawUntil(loop.step(1))).toBe('HEAP_FULL');
    world.remove(ballast);
    await drawUntil(world.fence());
    expect(world.stats().heapUsedBytes).toBeLessThan(MEGABYTE);
    await drawUntil(loop.step(3));
    expect([thrown, world.tick, pair.wordsOf(note)]).toEqual([['HEAP_FULL'], 3, note.words]);
    expect(pair.proxies.get(note.link.id).number()).toBe(note.number);
  });

  test('keeps the records of a channel that gives back the room of a spike', () => {
    const pair = connectedPair({ transport });
    const note = pair.world.add(new Note());
    note.count(1);
    pair.cycle();
    const heapAtStart = pair.engine.heap.usedBytes;
    for (const bytes of [MEGABYTE, MEGABYTE, MEGABYTE, 8]) {
      note.count(bytes, bytes);
      pair.cycle();
    }
    expect(pair.engine.heap.usedBytes).toBeGreaterThan(2 * MEGABYTE);
    many(200, () => pair.cycle());
    pair.engine.heap.u8.fill(255, 2 ** 18);
    expect([pair.engine.heap.usedBytes, pair.proxies.get(note.link.id).number()]).toEqual([heapAtStart, 8]);
  });
});

describe('a world that is stepped by hand', () => {
  function createFullWorld() {
    const world = createWorld({ heapLimit: 8 });
    const [note, ballast] = [world.add(new Note()), world.add(new Ballast())];
    world.step();
    ballast.fill();
    return { world, note, ballast };
  }

  test('throws until something is removed, and then finishes the tick', () => {
    const { world, note, ballast } = createFullWorld();
    note.say('x'.repeat(MEGABYTE));
    for (let attempt = 0; attempt < 3; attempt++) expect(() => world.step()).toThrow('HEAP_FULL');
    world.remove(ballast);
    world.step(2);
    expect([world.tick, note.sentCount]).toEqual([3, 1]);
  });

  test('has room for the rest of a tick in which a callback met a full heap', () => {
    const { world, note, ballast } = createFullWorld();
    for (const number of [1, 2]) world.onTick(() => note.count(number, MEGABYTE));
    expect(() => world.step()).toThrow('HEAP_FULL');
    world.remove(ballast);
    world.step();
    expect([world.tick, note.number]).toEqual([2, 2]);
  });

  test('rejects a fence whose changes find no room, and names a fence as the remedy where it is one', async () => {
    const { world, note, ballast } = createFullWorld();
    note.say('x'.repeat(MEGABYTE));
    await expect(world.fence()).rejects.toThrow('HEAP_FULL');
    world.remove(ballast);
    expect(() => note.count(1, MEGABYTE)).toThrow('Await world.fence()');
    await world.fence();
    note.count(1, MEGABYTE);
  });

  test('gives back the room of a spike in a channel that every tick begins and its publication commits', () => {
    const world = createWorld();
    const note = world.add(new Note());
    world.onTick(() => {
      note.channel.begin(world.tick === 1 ? 4 * MEGABYTE : 8);
      note.link.markChanged();
    });
    note.afterPublish = () => note.channel.commit(8);
    world.step(130);
    expect(world.stats().heapUsedBytes).toBeLessThan(MEGABYTE);
  });

  test('grows a channel in the room that it has, and takes a spike back at once when the heap is short', async () => {
    const world = createWorld({ heapLimit: 8 });
    const note = world.add(new Note());
    for (let megabytes = 1; megabytes <= 7; megabytes++) note.channel.begin(megabytes * MEGABYTE, MEGABYTE);
    note.count(1, 7 * MEGABYTE);
    world.step();
    note.count(2);
    world.step();
    expect(() => note.link.allocate(6 * MEGABYTE, 'an asset')).toThrow('HEAP_FULL');
    await world.fence();
    note.link.allocate(6 * MEGABYTE, 'an asset');
  });
});
