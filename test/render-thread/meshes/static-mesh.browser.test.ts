import {
  BoxGeometry,
  Color,
  Mesh,
  MeshStandardMaterial,
  OrthographicCamera,
  PlaneGeometry,
  PointLight,
  TorusKnotGeometry,
} from 'three';
import { boxModel, createModel, defineMaterial, Group, lodModel, planeModel, StaticMesh } from 'twinloop/game';
import { expect, test, vi } from 'vitest';
import { TICKS_TO_REST } from '../../../src/game-thread/meshes/mesh-batch.js';
import { createRandom } from '../../../src/game-thread/values/random.js';
import { MeshPool } from '../../../src/render-thread/meshes/mesh-pool.js';
import { isBlue, isGreen, isRed } from '../../support/browser.js';
import { copyPose, TwinScene } from './twin-scene.js';

const unlit = (color) => defineMaterial({ shading: 'unlit', color });
const lit = defineMaterial({});

/** Gives `mesh` a counterpart in plain three.js. */
function addPlain(twin, mesh, geometry, options = {}) {
  const material = new MeshStandardMaterial({ color: new Color(...mesh.color.slice(0, 3)), ...options });
  const { castShadow, receiveShadow } = mesh;
  twin.plain.add(Object.assign(copyPose(mesh, new Mesh(geometry, material)), { castShadow, receiveShadow }));
}

function addAt(twin, model, position, options) {
  const mesh = twin.world.add(new StaticMesh(model, options));
  mesh.position.set(...position);
  return mesh;
}

test('lights and faces mirrored and stretched copies as three.js does, in a draw for each winding', async () => {
  const twin = new TwinScene();
  const geometry = new TorusKnotGeometry(0.3, 0.12, 32, 6).translate(0.1, 0, 0);
  const model = createModel(geometry, lit);
  const scales = [
    [1, 1, 1],
    [-1, 1, 1],
    [1.6, 0.5, 1],
    [0.6, -1.5, 2],
    [-1, -1.4, 1],
    [-1, -1, -0.5],
  ];
  for (const [index, scale] of scales.entries()) {
    const position = [(index % 3) * 1.4 - 1.4, index < 3 ? 1 : -1, 0];
    const mesh = addAt(twin, model, position, { color: `hsl(${index * 60} 80% 60%)` });
    mesh.scale.set(...scale);
    mesh.rotation.set(index, index * 2, 0);
    addPlain(twin, mesh, geometry);
  }
  const picture = await twin.settle();
  expect(twin.drawn.calls).toBe(2);
  await twin.expectSame(picture);
});

test('draws materials that differ only in finish in one call, each as three.js does', async () => {
  const twin = new TwinScene();
  const geometry = new TorusKnotGeometry(0.4, 0.16, 32, 6);
  const model = createModel(geometry);
  const looks = [
    { color: 'tomato', roughness: 0.3 },
    { color: 'gold', roughness: 0.5, metalness: 0.9 },
    { color: 'teal' },
    { color: 'teal', emissive: '#400' },
  ];
  for (const [index, look] of looks.entries()) {
    const mesh = addAt(twin, model, [(index % 2) * 2 - 1, index < 2 ? 1 : -1, 0], { material: defineMaterial(look) });
    addPlain(twin, mesh, geometry, look);
  }
  const picture = await twin.settle();
  expect(twin.drawn.calls).toBe(2);
  await twin.expectSame(picture);
});

test('keeps dynamic materials in one call while their finish changes, and parts one whose glow does', async () => {
  const twin = new TwinScene();
  const geometry = new TorusKnotGeometry(0.4, 0.16, 32, 6);
  const model = createModel(geometry);
  const meshes = [-1, 1].map((x) => addAt(twin, model, [x, 0, 0], { material: lit.dynamic({ color: 'teal' }) }));
  const looks = [{ color: 'teal' }, { color: 'teal' }];
  const change = async (index, changes) => {
    for (const [name, value] of Object.entries(changes)) meshes[index].material.set(name, value);
    Object.assign(looks[index], changes);
    twin.plain.remove(...twin.plain.children.filter(({ isMesh }) => isMesh));
    for (const [at, mesh] of meshes.entries()) addPlain(twin, mesh, geometry, looks[at]);
    const picture = await twin.settle();
    const { calls } = twin.drawn;
    await twin.expectSame(picture);
    return calls;
  };
  expect(await change(0, {})).toBe(1);
  expect(await change(0, { color: 'tomato', roughness: 0.3 })).toBe(1);
  expect(await change(1, { emissive: '#600' })).toBe(2);
  expect(await change(1, { color: 'gold' })).toBe(2);
  for (const mesh of meshes) twin.world.remove(mesh);
  await twin.settle();
  expect(meshes.map(({ material }) => material.resources.size)).toEqual([0, 0]);
});

test.for(['sun', 'lamp'])('the %s casts the shadow of a mesh that is out of view', async (kind) => {
  const twin = new TwinScene();
  const light = kind === 'sun' ? twin.sun : new PointLight(0xffffff, 400);
  twin.scene.add(light);
  light.castShadow = true;
  light.shadow.mapSize.set(256, 256);
  // Our materials cast from both faces, so a light needs a bias, as our own lights have.
  light.shadow.normalBias = 0.2;
  light.position.set(0, 0, 12);
  const model = boxModel({ material: lit });
  addPlain(twin, addAt(twin, planeModel({ size: 4, material: lit }), [0, 0, 0]), new PlaneGeometry(4, 4));
  const caster = addAt(twin, model, [0, 0, 7]);
  addPlain(twin, caster, new BoxGeometry());
  addPlain(twin, addAt(twin, model, [0.8, 0.8, 7], { castShadow: false }), new BoxGeometry());
  const picture = await twin.settle();
  expect(picture.at(48, 48)[0]).toBeLessThan(picture.at(15, 80)[0] - 30);
  await twin.expectSame(picture);

  caster.castShadow = false;
  expect((await twin.settle()).at(48, 48)[0]).toBeGreaterThan(picture.at(48, 48)[0] + 30);
});

test('blends copies of several materials from back to front, from either side', async () => {
  const twin = new TwinScene();
  const kinds = [0.5, 0.7].map((opacity) => ({
    opacity,
    model: boxModel({ size: [1.5, 1.5, 0.1], material: defineMaterial({ blend: 'transparent', opacity }) }),
  }));
  for (const layer of [3, 0, 5, 2, 1, 4]) {
    const { model, opacity } = kinds[layer % 2];
    const mesh = addAt(twin, model, [layer * 0.1, 0, layer * 0.3 - 1], { color: `hsl(${layer * 60} 100% 50%)` });
    addPlain(twin, mesh, new BoxGeometry(1.5, 1.5, 0.1), { opacity, transparent: true, depthWrite: false });
  }
  await twin.expectSame(await twin.settle());
  twin.lookFrom([1, 0, -5]);
  await twin.expectSame(twin.frame());
});

test('draws the same picture 1,000 km out, in a batch that has meshes near the origin too', async () => {
  const twin = new TwinScene();
  const model = boxModel({ size: 0.02, material: lit });
  const far = [1e6 + 0.123, -1e6, 7e5 + 0.777];
  const shifted = (base, x, y, z) => [base[0] + x, base[1] + y, base[2] + z];
  const movers = [[0, 0, 0], far].map((base) => {
    addAt(twin, model, shifted(base, -0.021, 0.003, 0)).rotation.set(1, 2, 3);
    return addAt(twin, model, shifted(base, 0.017, 0, 0));
  });
  await twin.settle();
  for (let step = 0; step < 4; step++) {
    for (const mover of movers) mover.position.y += 0.004;
    twin.tick();
    const [near, distant] = [[0, 0, 0], far].map((base) => {
      twin.lookFrom(shifted(base, step * 0.003, 0, 0.14), base);
      return twin.frame(0.5);
    });
    expect(near.find().count).toBeGreaterThan(400);
    expect(distant.differences(near)).toBeLessThan(4);
  }
});

test('interpolates a move but not a teleport, and loses nothing when snapshots are skipped', async () => {
  const twin = new TwinScene();
  const mesh = addAt(twin, boxModel({ size: 0.5, material: unlit('red') }), [-1, 0, 0]);
  const left = (await twin.settle()).find(isRed).x;
  mesh.position.x = 1;
  twin.tick();
  expect(twin.frame(0).find(isRed).x).toBeCloseTo(left, 0);
  expect(twin.frame(0.5).find(isRed).x).toBeCloseTo(48, 0);
  mesh.teleport([-1, 0, 0]);
  twin.tick();
  expect(twin.frame(0).find(isRed).x).toBeCloseTo(left, 0);
  mesh.position.x = 0;
  twin.tick(TICKS_TO_REST + 5);
  expect(twin.frame(0).find(isRed).x).toBeCloseTo(48, 0);
});

test('shows what three.js shows after random changes, skipped snapshots and a new renderer (seed 5)', async () => {
  const twin = new TwinScene();
  const random = createRandom(5);
  const spread = () => random() * 12 - 6;
  const model = planeModel({ size: 0.2, material: lit });
  const group = twin.world.add(new Group());
  const meshes = Array.from({ length: 700 }, () => addAt(twin, model, [spread(), spread(), -random()]));
  const changes = [
    (mesh) => mesh.position.set(spread(), spread(), -random()),
    (mesh) => mesh.scale.setX(-mesh.scale.x),
    (mesh) => Object.assign(mesh, { visible: !mesh.visible }),
    (mesh) => Object.assign(mesh, { color: [random(), random(), 1] }),
    (mesh) => Object.assign(mesh, { receiveShadow: !mesh.receiveShadow }),
    (mesh) => (mesh.world ? twin.world.remove(mesh) : twin.world.add(mesh)),
    (mesh) => group.attach(mesh),
    () => group.position.setX(random()),
  ];
  await twin.settle();
  for (let round = 0; round < 6; round++) {
    for (let change = 0; change < 300; change++) {
      changes[Math.floor(random() * changes.length)](meshes[Math.floor(random() * meshes.length)]);
      if (random() < 0.2) twin.tick();
      if (random() < 0.01) twin.frame(random());
    }
    if (round === 3) twin.connect();
    twin.plain.clear();
    for (const mesh of meshes.filter(({ world, shown }) => world && shown)) {
      const pose = { position: mesh.getWorldPosition(), quaternion: mesh.quaternion, scale: mesh.scale };
      addPlain(twin, { ...pose, color: mesh.color }, new PlaneGeometry(0.2, 0.2));
    }
    twin.lookFrom([spread() / 2, 0, 6]);
    await twin.expectSame(await twin.settle());
  }
});

test('gives each copy the LOD of its size on screen, in perspective and without', async () => {
  const twin = new TwinScene();
  const model = lodModel([
    { model: boxModel({ material: unlit('red') }), screenSize: 0.3 },
    { model: boxModel({ material: unlit('lime') }), screenSize: 0.1 },
    { model: boxModel({ material: unlit('blue') }) },
  ]);
  addAt(twin, model, [-1.2, 0, 0]);
  addAt(twin, model, [0, 0, -5]);
  addAt(twin, model, [6, 0, -20]);
  const picture = await twin.settle();
  const [red, green, blue] = [isRed, isGreen, isBlue].map((is) => picture.find(is).x);
  expect([red < green, green < blue]).toEqual([true, true]);
  expect(twin.drawn.triangles).toBe(36);

  twin.camera = new OrthographicCamera(-7, 7, 7, -7, -50, 50);
  twin.connect();
  const flat = await twin.settle();
  expect(flat.find(isGreen).count).toBe(flat.find().count);
  expect(flat.find(isGreen).count).toBeGreaterThan(100);
});

test('keeps the old material on screen until the new one is ready', async () => {
  const twin = new TwinScene();
  const mesh = addAt(twin, boxModel({ material: unlit('red') }), [0, 0, 0]);
  await twin.settle();
  mesh.material = defineMaterial({ shading: 'unlit', surface: 'surface.color = vec3(0.0, 0.0, 0.99);' });
  twin.tick();
  expect(twin.frame().find().count).toBeGreaterThan(400);
  expect((await twin.settle()).find(isBlue).count).toBeGreaterThan(400);
  mesh.material = undefined;
  expect((await twin.settle()).find(isRed).count).toBeGreaterThan(400);
});

test('does no work per mesh for 100,000 that stand still, while the camera and a few others move', async () => {
  const twin = new TwinScene();
  const model = planeModel({ size: 0.8, material: unlit('red') });
  const meshes = Array.from({ length: 100_000 }, (_, index) =>
    addAt(twin, model, [index % 400, Math.floor(index / 400), 0]),
  );
  const few = meshes.slice(0, 5);
  const stir = () => {
    for (const mesh of few) mesh.position.z += 0.01;
    twin.camera.position.x += 3;
    twin.tick();
    return twin.frame();
  };
  twin.lookFrom([100, 100, 10], [100, 100, 0]);
  await twin.settle();
  stir();
  const uploaded = twin.watchUploads();
  const reads = vi.spyOn(MeshPool.prototype, 'readPose');
  const writes = vi.spyOn(StaticMesh.prototype, 'writeMotion');

  expect(stir().find(isRed).count).toBeGreaterThan(4000);
  expect([reads.mock.calls.length, writes.mock.calls.length]).toEqual([5, 5]);
  expect(uploaded()).toBeLessThan(100);
  expect(twin.drawn.calls).toBe(1);
  expect(twin.drawn.triangles).toBeLessThan(5000);

  twin.tick(TICKS_TO_REST);
  twin.frame();
  uploaded();
  vi.clearAllMocks();
  twin.tick();
  twin.frame();
  expect([reads.mock.calls.length, writes.mock.calls.length, uploaded()]).toEqual([0, 0, 0]);
});

test('gives back the geometries and textures of removed meshes', async () => {
  const twin = new TwinScene();
  const addAndRemove = async () => {
    const mesh = addAt(twin, boxModel({ material: unlit('red') }), [0, 0, 0]);
    expect((await twin.settle()).find(isRed).count).toBeGreaterThan(400);
    twin.world.remove(mesh);
    expect((await twin.settle()).find().count).toBe(0);
    return { ...twin.renderer.info.memory };
  };
  // The first use leaves what all materials share.
  expect(await addAndRemove()).toEqual(await addAndRemove());
  expect(twin.root.children).toEqual([]);
});

test('gives back the pages of a spike, and draws the meshes that are left as three.js does', async () => {
  const twin = new TwinScene();
  const geometry = new BoxGeometry(0.3, 0.3, 0.3);
  const model = createModel(geometry, lit);
  const random = createRandom(3);
  const scatter = (count, options) =>
    Array.from({ length: count }, () =>
      addAt(twin, model, [random() * 4 - 2, random() * 4 - 2, -500 * random()], options),
    );
  const [spike, others] = [scatter(10_000), scatter(20, { castShadow: false })];
  const kept = spike.filter((_, index) => index % 100 === 0);
  for (const mesh of [...kept, ...others]) mesh.position.z /= 200;
  twin.lookFrom([0, 0, 5], [0, 0, 6]);
  const flush = vi.spyOn(MeshPool.prototype, 'flush');
  await twin.settle();
  const [pool] = flush.mock.contexts;
  const { length } = pool.f32;
  for (const mesh of spike) if (!kept.includes(mesh)) twin.world.remove(mesh);
  for (const mesh of [...kept, ...others]) addPlain(twin, mesh, geometry);
  twin.lookFrom([0, 0, 5]);
  await twin.expectSame(await twin.settle());
  expect(pool.f32.length).toBeLessThan(length / 8);
});

test('draws meshes that lie across a change of LOD after the pages of a spike have been given back', async () => {
  const twin = new TwinScene();
  const box = boxModel();
  const spike = Array.from({ length: 5000 }, (_, index) => addAt(twin, box, [index, 0, 100]));
  await twin.settle();
  const [near, far] = ['red', 'lime'].map((color) => boxModel({ material: unlit(color) }));
  const model = lodModel([{ model: near, screenSize: 0.25 }, far]);
  for (const position of [
    [-1, 0, 1],
    [2, 0, -10],
  ])
    addAt(twin, model, position);
  await twin.settle();
  // The page keeps its copies' bounds once the camera has moved.
  for (const z of [5.2, 5.1, 5]) {
    twin.lookFrom([0, 0, z]);
    twin.frame();
  }
  const before = twin.frame();
  expect([isRed, isGreen].map((is) => before.find(is).count > 20)).toEqual([true, true]);
  for (const mesh of spike) twin.world.remove(mesh);
  await twin.settle();
  // These take the records that the two had.
  for (const mesh of spike) twin.world.add(mesh);
  expect((await twin.settle()).differences(before)).toBe(0);
});
