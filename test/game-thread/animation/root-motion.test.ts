import { Vector3 } from 'three';
import { createWorld, SkeletalMesh } from 'twinloop/game';
import { expect, test } from 'vitest';
import { createWalker, placeOf } from './walker.js';

async function create(rootMotion, file = { unit: 100, zUp: true }) {
  const world = createWorld();
  const model = await world.loadModel(createWalker(file));
  return { world, mesh: world.add(new SkeletalMesh(model, { rootMotion })), plain: world.add(new SkeletalMesh(model)) };
}

const expectNear = (vector, expected) => expect(vector.distanceTo(new Vector3(...expected))).toBeLessThan(1e-5);

test.for([true, { turn: true }, { turn: true, vertical: true }])(
  'with %o the figure goes where the clip takes it, while its hips stay over the mesh',
  async (options) => {
    const { world, mesh, plain } = await create(options);
    for (const clip of ['Walk', 'Turn']) {
      for (const each of [mesh, plain]) {
        each.position.set(1, 2, 3);
        each.rotation.set(0, 0.7, 0);
        each.scale.set(-2, 2, 2);
        each.play(clip);
      }
      for (let step = 0; step < 5; step++) {
        world.step(11);
        const [ours, theirs] = [mesh, plain].map((each) => each.localToWorld(placeOf(each, 'LeftHand')));
        expectNear(ours, theirs);
        expectNear(placeOf(mesh, 'Hips'), [0, options.vertical ? 1 : placeOf(plain, 'Hips').y, 0]);
      }
    }
  },
);

test.for([1, -1, 90, -180])('goes on round the loop at speed %i', async (speed) => {
  const { world, mesh } = await create({ turn: true });
  mesh.play('Turn', { speed });
  // Six quarter turns.
  world.step(360 / Math.abs(speed));
  expectNear(mesh.position, [2, 0, 0]);
  expectNear(new Vector3(0, 0, 1).applyQuaternion(mesh.quaternion), [0, 0, -1]);
});

test('follows blends, fades and layers that hold the root, and no seek', async () => {
  const { world, mesh } = await create({ apply: false });
  const speedOverTicks = (ticks) => {
    let sum = 0;
    for (let tick = 0; tick < ticks; tick++) {
      world.step();
      sum += mesh.rootDelta.position.z;
    }
    return (sum * 60) / ticks;
  };
  const blend = mesh.createBlend({ Walk: 0, Run: 1 });
  blend.value = 0.5;
  mesh.play(blend);
  expect(speedOverTicks(45)).toBeCloseTo(1.5 / 0.75);
  mesh.play('Run').seek(0.4).stop(0.5);
  expect(speedOverTicks(30)).toBeCloseTo(2, 0);
  expect(speedOverTicks(5)).toBe(0);
  mesh.play('Walk').addLayer({ root: 'Spine' }).play('Run');
  expect(speedOverTicks(60)).toBeCloseTo(1);
  mesh.addLayer({ weight: 0.5 }).play('Run');
  expect(speedOverTicks(60)).toBeCloseTo(2.5);
  world.step(10);
  expect([placeOf(mesh, 'Hips').z, mesh.position.length()]).toEqual([expect.closeTo(0), 0]);
});
