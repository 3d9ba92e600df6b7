import fc from 'fast-check';
import { createModel, createWorld, lodModel, planeModel, SkeletalMesh, StaticMesh, sphereModel } from 'twinloop/game';
import { describe, expect, test, vi } from 'vitest';
import { createCharacter } from '../../../demo/character/index.js';
import { readColors } from '../../../src/game-thread/paint/paint-layer.js';
import { PAINT_PROXY } from '../../../src/shared/paint/paint-records.js';
import { fillHeap } from '../../fixtures/fill-heap.js';
import { coded, colorAt } from './oracle.js';

const RED = [1, 0, 0, 1];
const WHITE = [1, 1, 1, 1];
const dab = { center: [0, 0, 0], radius: 0.1, color: 'red' };
const twoLevels = () => lodModel([planeModel({ segments: 100 }), planeModel({ segments: 10 })]);
const componentsOf = (world) => [...world.engine.components.links.values()].map(({ component }) => component);

/** Returns a function that gives the bytes of paint commands since its last call. */
function watchPaint(world) {
  const command = vi.spyOn(world.engine.publisher.sender.commands, 'append');
  const isPaint = (id) => world.engine.components.links.get(id)?.component.proxy === PAINT_PROXY;
  return () => command.mock.calls.splice(0).reduce((sum, [id, , bytes]) => sum + (isPaint(id) ? bytes : 0), 0);
}

describe.for([
  ['StaticMesh', StaticMesh],
  ['SkeletalMesh', SkeletalMesh],
])('a %s', ([, Kind]) => {
  test('reads white or its own colours before any paint, and copies them on the first write', () => {
    const positions = [0, 0, 0, 1, 0, 0, 0, 1, 0];
    expect([...new Kind(createModel({ positions })).getVertexColors()]).toEqual(new Array(12).fill(1));
    const model = createModel({ positions, colors: [0, 1, 0, 0, 0, 1, 0.5, 0.5, 0.5] });
    const [mesh, neighbour] = [new Kind(model), new Kind(model)];
    const own = [0, 1, 0, 1, 0, 0, 1, 1, 0.5, 0.5, 0.5, 1];
    mesh.getVertexColors().fill(9);
    expect([mesh.painted, ...mesh.getVertexColors()]).toEqual([false, ...own]);
    expect(mesh.paintSphere(dab)).toBe(1);
    expect([...mesh.getVertexColors()]).toEqual([...RED, ...own.slice(4)]);
    expect([...neighbour.getVertexColors(), ...model.primitives[0].attributes.color]).toEqual([...own, ...own]);
  });

  test('starts a skinned model from its own colours, and erases back to them', async () => {
    const mesh = new Kind(await createWorld().loadModel(await createCharacter()));
    const own = mesh.getVertexColors();
    const reached = mesh.paintSphere({ center: [0, 1.5, 0], radius: 0.3, color: [0.125, 0, 0] });
    expect(reached).toBeGreaterThan(0);
    expect(mesh.getVertexColors().filter((value, at) => at % 4 === 0 && value !== own[at]).length).toBe(reached);
    mesh.paintFill({ blend: 'erase' });
    expect(mesh.getVertexColors()).toEqual(own);
  });

  test('keeps one buffer over any number of strokes, and gives everything back', () => {
    const world = createWorld();
    // The first mesh brings in the world's own shader and raycast services, which stay.
    world.remove(world.add(new Kind(twoLevels())));
    world.step();
    const names = () => componentsOf(world).map(({ constructor: { name } }) => name);
    const empty = names();
    const mesh = world.add(new Kind(twoLevels()));
    mesh.paintSphere(dab);
    const paints = () => componentsOf(world).filter(({ proxy }) => proxy === PAINT_PROXY);
    const [first] = paints();
    for (let stroke = 0; stroke < 50; stroke++) {
      mesh.paintSphere({ ...dab, center: [stroke / 100, 0, 0] });
      world.step();
    }
    expect(paints().map((paint) => paint === first)).toEqual([true]);
    world.remove(mesh);
    world.step(2);
    expect(names()).toEqual(empty);
  });

  test('allocates and sends nothing for a miss, and sends only what changed for a hit', () => {
    const world = createWorld();
    const mesh = world.add(new Kind(twoLevels()));
    const sent = watchPaint(world);
    expect(mesh.paintSphere({ ...dab, center: [0, 0, 1] })).toBe(0);
    mesh.paintFill({ blend: 'erase' });
    world.step();
    expect([mesh.painted, sent()]).toEqual([false, 0]);
    mesh.paintSphere(dab);
    world.step();
    const whole = sent();
    for (let repeat = 0; repeat < 100; repeat++) mesh.paintSphere({ ...dab, center: [0.3, 0.3, 0] });
    world.step();
    expect(sent()).toSatisfy((bytes) => bytes > 0 && bytes < whole / 6);
    mesh.paintVertex({ index: 3, lod: 1, color: 'red' });
    world.step();
    expect(sent()).toSatisfy((bytes) => bytes > 0 && bytes < 1100);
    world.step();
    expect(sent()).toBe(0);
  });

  test('paints a sphere on all LODs, and an index on one', () => {
    const mesh = new Kind(twoLevels());
    expect(mesh.paintSphere({ ...dab, radius: 0.001 })).toBe(2);
    expect([colorAt(mesh, 5100), colorAt(mesh, 60, 1)]).toEqual([RED, RED]);
    mesh.paintVertex({ index: 7, lod: 1, color: 'red' });
    expect([colorAt(mesh, 7), colorAt(mesh, 7, 1), colorAt(mesh, 8, 1)]).toEqual([WHITE, RED, WHITE]);
  });

  test('measures the radius in the world under uneven scale', () => {
    const mesh = new Kind(createModel({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] }));
    mesh.scale.set(10, 0.1, 1);
    mesh.paintSphere({ ...dab, radius: 2 });
    expect([...mesh.getVertexColors()]).toEqual([...RED, ...WHITE, ...RED]);
  });

  test.for([
    ['radius', (mesh) => mesh.paintSphere({ ...dab, radius: -1 })],
    ['radius', (mesh) => mesh.paintSphere({ center: [0, 0, 0], color: 'red' })],
    ['center', (mesh) => mesh.paintSphere({ ...dab, center: [0, NaN, 0] })],
    ['"colour"', (mesh) => mesh.paintSphere({ ...dab, colour: 'red' })],
    ['color', (mesh) => mesh.paintSphere({ ...dab, color: undefined })],
    ['strength', (mesh) => mesh.paintSphere({ ...dab, strength: 2 })],
    ['falloff', (mesh) => mesh.paintSphere({ ...dab, falloff: -0.1 })],
    ['channels', (mesh) => mesh.paintSphere({ ...dab, channels: 'xyz' })],
    ['blend', (mesh) => mesh.paintSphere({ ...dab, blend: 'burn' })],
    ['direction', (mesh) => mesh.paintSphere({ ...dab, direction: [0, 0, 0] })],
    ['to', (mesh) => mesh.paintCapsule({ from: [0, 0, 0], to: [Infinity, 0, 0], radius: 1, color: 'red' })],
    ['size', (mesh) => mesh.paintBox({ center: [0, 0, 0], size: [1, -1, 1], color: 'red' })],
    ['quaternion', (mesh) => mesh.paintBox({ center: [0, 0, 0], size: [1, 1, 1], quaternion: [0, 0], color: 'red' })],
    ['at most 120', (mesh) => mesh.paintVertex({ index: [0, 121], lod: 1, color: 'red' })],
    ['index', (mesh) => mesh.paintVertex({ index: 0.5, color: 'red' })],
    ['index', (mesh) => mesh.paintVertex({ index: -1, color: 'red' })],
    ['lod', (mesh) => mesh.paintVertex({ index: 0, lod: 2, color: 'red' })],
    ['lod', (mesh) => mesh.getVertexColors(-1)],
    ['484, for the 121 vertices of LOD 1, but is 8', (mesh) => mesh.setVertexColors(new Float32Array(8), 1)],
    ['finite', (mesh) => mesh.setVertexColors(new Float32Array(484).fill(NaN, 483), 1)],
    ['undoLimit', (mesh) => Object.assign(mesh, { undoLimit: -1 })],
  ])('refuses bad input with "%s", and changes nothing', ([text, call]) => {
    const mesh = new Kind(twoLevels());
    expect(() => call(mesh)).toThrow(coded('INVALID_ARGUMENT', text));
    expect(mesh.painted).toBe(false);
  });
});

test('unpainted copies share a batch, which a painted one leaves and a cleared one joins again', () => {
  const world = createWorld();
  const model = sphereModel();
  const meshes = [0, 1, 2].map(() => world.add(new StaticMesh(model)));
  const batches = () => new Set(meshes.map(({ link }) => link.dependencies[0])).size;
  meshes[0].paintFill({ color: 'red' });
  expect(batches()).toBe(2);
  meshes[0].clearPaint();
  expect([batches(), colorAt(meshes[0], 0)]).toEqual([1, WHITE]);
});

describe('undo', () => {
  test('moves through the same states as a list of copies (seed 3)', () => {
    const steps = fc.array(fc.oneof(fc.constantFrom('undo', 'redo', 'clear'), fc.integer({ min: -5, max: 5 })), {
      maxLength: 20,
    });
    const model = planeModel({ segments: 20 });
    const property = fc.property(steps, (actions) => {
      const mesh = Object.assign(new StaticMesh(model), { undoLimit: 1 });
      const states = [mesh.getVertexColors().join()];
      let present = 0;
      for (const action of actions) {
        if (action === 'undo') expect(mesh.undoPaint()).toBe(present > 0 && --present >= 0);
        else if (action === 'redo') expect(mesh.redoPaint()).toBe(present < states.length - 1 && ++present > 0);
        else {
          if (action === 'clear') mesh.clearPaint();
          else mesh.paintSphere({ center: [action / 10, 0, 0], radius: 0.2, color: 'blue', strength: 0.5 });
          const state = mesh.getVertexColors().join();
          if (state !== states[present]) states.splice(++present, Infinity, state);
        }
        expect(mesh.getVertexColors().join()).toBe(states[present]);
      }
    });
    fc.assert(property, { seed: 3, numRuns: 100 });
  });

  test('takes a stroke as one step, and a miss as none', () => {
    const mesh = Object.assign(new StaticMesh(twoLevels()), { undoLimit: 1 });
    mesh.beginStroke();
    for (const x of [-0.2, 0, 0.2]) mesh.paintSphere({ ...dab, center: [x, 0, 0] });
    mesh.endStroke();
    mesh.paintSphere({ ...dab, center: [9, 0, 0] });
    expect([mesh.undoPaint(), mesh.undoPaint()]).toEqual([true, false]);
    expect(mesh.getVertexColors().every((value) => value === 1)).toBe(true);
  });

  test('stays within its limit by dropping the oldest steps', () => {
    const mesh = Object.assign(new StaticMesh(twoLevels()), { undoLimit: 4000 / 2 ** 20 });
    for (let index = 0; index < 10; index++) mesh.paintVertex({ index, color: 'red' });
    expect(mesh.undoBytes).toBeLessThanOrEqual(4000);
    while (mesh.undoPaint());
    expect([colorAt(mesh, 6), colorAt(mesh, 7)]).toEqual([RED, WHITE]);
  });

  test('keeps one step that is larger than the limit, and the steps before it', () => {
    const mesh = Object.assign(new StaticMesh(twoLevels()), { undoLimit: 4000 / 2 ** 20 });
    mesh.paintVertex({ index: 0, color: 'red' });
    mesh.paintFill({ color: 'blue' });
    mesh.paintVertex({ index: 0, color: 'lime' });
    const undo = () => mesh.undoPaint() && colorAt(mesh, 0);
    expect([undo(), undo(), undo(), undo()]).toEqual([[0, 0, 1, 1], RED, WHITE, false]);
    expect(mesh.getVertexColors().every((value) => value === 1)).toBe(true);

    mesh.paintFill({ color: 'red' });
    const oneFill = mesh.undoBytes;
    for (let fill = 0; fill < 3; fill++) mesh.paintFill({ color: 'blue', strength: 0.5 });
    expect(mesh.undoBytes).toBe(2 * oneFill);
    mesh.undoLimit = 0;
    expect(mesh.undoBytes).toBe(0);
  });

  test('keeps the steps before a second step that is larger than the limit, and drops the oldest for a third', () => {
    function undoAll(fills) {
      const mesh = Object.assign(new StaticMesh(twoLevels()), { undoLimit: 4000 / 2 ** 20 });
      const states = [];
      for (const color of fills) {
        states.push(mesh.getVertexColors().join());
        mesh.paintVertex({ index: 0, color: 'black' });
        states.push(mesh.getVertexColors().join());
        mesh.paintFill({ color });
      }
      while (mesh.undoPaint()) expect(mesh.getVertexColors().join()).toBe(states.pop());
      return 2 * fills.length - states.length;
    }
    expect([undoAll(['red', 'blue']), undoAll(['red', 'blue', 'lime'])]).toEqual([4, 4]);
  });

  test('undoes clearPaint, which keeps only the pages that were painted', () => {
    const mesh = createWorld().add(Object.assign(new StaticMesh(twoLevels()), { undoLimit: 1 }));
    mesh.paintVertex({ index: 0, color: 'red' });
    const onePage = mesh.undoBytes;
    mesh.clearPaint();
    expect([mesh.painted, mesh.undoBytes]).toEqual([false, 2 * onePage]);
    expect([mesh.undoPaint(), mesh.painted, colorAt(mesh, 0)]).toEqual([true, true, RED]);
    expect([mesh.redoPaint(), mesh.painted, colorAt(mesh, 0)]).toEqual([true, false, WHITE]);
  });

  test('says how to turn it on', () => {
    expect(() => new StaticMesh(sphereModel()).undoPaint()).toThrow(coded('INVALID_STATE', 'undoLimit'));
  });
});

test('refuses a model with more colours than a mesh can have, before it builds anything', () => {
  const level = createModel({ positions: new Float32Array(3 * (2 ** 20 + 1)), indices: [0, 1, 2] });
  const mesh = new StaticMesh(lodModel(new Array(8).fill(level)));
  expect(() => mesh.paintSphere(dab)).toThrow(coded('LIMIT_REACHED', '8388608'));
  const [part] = level.lods[0].parts;
  const repeated = {
    name: 'forest',
    nodes: level.nodes,
    restMatrices: level.restMatrices,
    primitives: level.primitives,
    lods: [{ parts: new Array(1000).fill(part) }],
  };
  expect(() => readColors(repeated, 0)).toThrow(coded('LIMIT_REACHED', '8388608'));
});

test('sends a first stroke whole once a heap that was too full for it has room', () => {
  const world = createWorld({ heapLimit: 16 });
  const mesh = world.add(new StaticMesh(planeModel({ segments: 200 })));
  const hog = fillHeap(world);
  mesh.paintFill({ color: 'red' });
  expect(() => world.step()).toThrow(coded('HEAP_FULL', ''));
  const sent = watchPaint(world);
  world.remove(hog);
  world.step();
  expect(sent()).toBeGreaterThanOrEqual(20 * 201 ** 2);
  expect(colorAt(mesh, 0)).toEqual(RED);
});
