import { BoxGeometry, Color, Group, Mesh, MeshStandardMaterial, Quaternion, SphereGeometry, Vector3 } from 'three';
import { boxModel, createModel, defineMaterial, InstanceBatch, planeModel } from 'twinloop/game';
import { expect, test, vi } from 'vitest';
import { createRandom } from '../../../src/game-thread/values/random.js';
import { isGreen, isRed } from '../../support/browser.js';
import { copyPose, TwinScene } from './twin-scene.js';

const red = defineMaterial({ shading: 'unlit', color: 'red' });

/** Rebuilds in plain three.js what the game thread says that the batch shows. */
function mirrorPlain(twin, batch, geometry) {
  const group = copyPose(batch, new Group());
  for (let id = 0; id < batch.capacity; id++) {
    if (!batch.hasInstance(id)) continue;
    const { position, quaternion, scale, color, visible } = batch.getInstance(id);
    const mesh = new Mesh(geometry, new MeshStandardMaterial({ color: new Color(...color.slice(0, 3)) }));
    const pose = {
      position: new Vector3(...position),
      quaternion: new Quaternion(...quaternion),
      scale: new Vector3(...scale),
    };
    if (visible) group.add(copyPose(pose, mesh));
  }
  twin.plain.clear().add(group);
}

test('draws a batch whose material and neighbour went while its code was downloading', async () => {
  const twin = new TwinScene();
  const [batch, other] = [0, 1].map(() => twin.world.add(new InstanceBatch(boxModel(), { material: red })));
  batch.addInstances({ positions: [0, 0, 0] });
  twin.tick();
  twin.frame();
  batch.material = defineMaterial({ shading: 'unlit', color: 'lime' });
  twin.world.remove(other);
  twin.tick();
  twin.frame();
  expect((await twin.settle()).find(isGreen).count).toBeGreaterThan(100);
});

test.for([
  ['light instances', new BoxGeometry(0.3, 0.2, 0.1), 0],
  ['heavy instances between samples', new SphereGeometry(0.15, 20, 12).translate(0.2, 0, 0), 0.2],
])(
  'shows %s as three.js does after random writes, skipped snapshots and a new renderer (seed 3)',
  async ([, geometry, delay]) => {
    const twin = new TwinScene();
    twin.world.detail.pixelError = 0;
    const random = createRandom(3);
    const values = (count, make) => Array.from({ length: count }, make).flat();
    const turn = () =>
      new Quaternion(random() - 0.5, random() - 0.5, random() - 0.5, random() - 0.5).normalize().toArray();
    const fields = {
      positions: (count) => values(count * 3, () => random() * 10 - 5),
      quaternions: (count) => values(count, turn),
      scales: (count) => values(count * 3, () => (random() + 0.5) * (random() < 0.1 ? -1 : 1)),
      colors: (count) => values(count, () => [random(), random(), 1, 1]),
      visible: (count) => values(count, () => random() < 0.8),
    };
    const batch = twin.world.add(
      new InstanceBatch(createModel(geometry, defineMaterial({})), { capacity: 600, delay }),
    );
    batch.addInstances({ positions: fields.positions(550) });
    batch.position.z = -3;
    batch.rotation.y = 0.3;
    await twin.settle();
    for (let round = 0; round < 3; round++) {
      for (let change = 0; change < 40; change++) {
        const [name, make] = Object.entries(fields)[change % 5];
        const ids = values(10, () => Math.floor(random() * 600)).filter((id) => batch.hasInstance(id));
        const choice = random();
        if (choice < 0.1) batch.removeInstances(ids);
        else if (choice < 0.2) batch.addInstances({ positions: fields.positions(3) });
        else if (choice < 0.5) batch.write({ ids, [name]: make(ids.length) });
        else if (choice < 0.7) batch.write({ [name]: make(600) });
        else batch.write({ first: Math.floor(random() * 500), [name]: make(100) });
        twin.tick();
        if (random() < 0.1) twin.frame(random());
      }
      if (round === 1) twin.connect();
      mirrorPlain(twin, batch, geometry);
      await twin.expectSame(await twin.settle());
    }
  },
);

test('interpolates from tick to tick, even across skipped snapshots and a long rest, but not a teleport', async () => {
  const twin = new TwinScene();
  const batch = twin.world.add(new InstanceBatch(boxModel({ size: 0.5, material: red })));
  const shownAt = (blend) => twin.frame(blend).find(isRed).x;
  batch.addInstances({ positions: [-1, 0, 0] });
  const left = (await twin.settle()).find(isRed).x;
  twin.tick(100);
  batch.write({ positions: [1, 0, 0] });
  twin.tick();
  expect(shownAt(0)).toBeCloseTo(left, 0);
  expect(shownAt(0.5)).toBeCloseTo(48, 0);
  for (const x of [2, 7, -1, 1]) {
    batch.write({ positions: [x, 0, 0] });
    twin.tick();
  }
  expect(shownAt(0.5)).toBeCloseTo(48, 0);
  batch.write({ positions: [-1, 0, 0], teleport: true });
  twin.tick();
  expect(shownAt(0)).toBeCloseTo(left, 0);

  batch.write({ positions: [0, 0, 0] });
  expect((await twin.settle()).find(isRed).x, 'in a paused world').toBeCloseTo(48, 0);
  batch.material = defineMaterial({ shading: 'unlit', color: 'lime' });
  expect((await twin.settle()).find(isGreen).x).toBeCloseTo(48, 0);
  batch.visible = false;
  expect((await twin.settle()).find().count).toBe(0);
});

test('uploads only the page that changed, and culls pages that have come to rest', async () => {
  const twin = new TwinScene();
  const batch = twin.world.add(new InstanceBatch(planeModel({ size: 0.5, material: red }), { capacity: 10_240 }));
  twin.lookFrom([0, 0, 5]);
  batch.addInstances({ positions: new Float32Array(10_240 * 3).map((_, at) => (at % 3 === 0 ? at / 3 : 0)) });
  twin.tick(3);
  expect((await twin.settle()).find(isRed).count).toBeGreaterThan(200);
  expect(twin.drawn.triangles).toBe(256 * 2);
  const uploaded = twin.watchUploads();
  batch.write({ ids: [5000], positions: [0, 1, 0] });
  twin.tick();
  expect(twin.frame().find(isRed).top).toBeLessThan(30);
  expect(uploaded()).toBeLessThan(256 * 3);
  twin.tick(2);
  twin.frame();
  uploaded();
  twin.tick();
  twin.frame();
  expect(uploaded()).toBe(0);
});

test('interpolates all batches before the draws, none at rest or hidden, and catches up when one is shown', async () => {
  const twin = new TwinScene();
  const lime = defineMaterial({ shading: 'unlit', color: 'lime' });
  const batches = [red, lime].map((material, row) => {
    const batch = twin.world.add(new InstanceBatch(boxModel({ size: 0.5, material })));
    batch.addInstances({ positions: [-1, 0, 0] });
    batch.position.y = row;
    return batch;
  });
  twin.tick(3);
  await twin.settle();
  // Models are drawn by `drawElementsInstanced`.
  const passes = vi.spyOn(twin.renderer.getContext(), 'drawArrays');
  const play = (ticks, blend) => {
    passes.mockClear();
    twin.tick(ticks);
    const picture = twin.frame(blend);
    return [passes.mock.calls.length, ...[isRed, isGreen].map((is) => Math.round((picture.find(is).x - 48) / 20) + 0)];
  };
  for (const batch of batches) batch.write({ positions: [1, 0, 0] });
  expect(play(1, 0.5)).toEqual([2, 0, 0]);
  expect(play(3)).toEqual([2, 1, 1]);
  expect(play(1)).toEqual([0, 1, 1]);
  batches[1].visible = false;
  batches[1].write({ positions: [-1, 0, 0] });
  expect(play(3).slice(0, 2)).toEqual([0, 1]);
  batches[1].visible = true;
  expect(play(1)).toEqual([1, 1, -1]);
});

test('draws a batch 1,000 km out as it does at the origin', async () => {
  const twin = new TwinScene();
  const batch = twin.world.add(new InstanceBatch(boxModel({ size: 0.04, material: defineMaterial({}) })));
  batch.addInstances({ positions: [0.013, 0, 0], quaternions: [0.6, 0, 0, 0.8] });
  twin.lookFrom([0.03, 0, 0.16]);
  const near = await twin.settle();
  batch.position.set(1e6 + 0.3, 0, 1e6);
  twin.lookFrom([1e6 + 0.33, 0, 1e6 + 0.16], [1e6 + 0.3, 0, 1e6]);
  expect(near.find().count).toBeGreaterThan(400);
  expect((await twin.settle()).differences(near)).toBeLessThan(4);
});
