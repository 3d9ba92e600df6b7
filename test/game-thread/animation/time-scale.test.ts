import { createWorld, SkeletalMesh } from 'twinloop/game';
import { expect, test } from 'vitest';
import { createWalker } from './walker.js';

async function create(tickRate) {
  const world = createWorld({ tickRate });
  const mesh = world.add(new SkeletalMesh(await world.loadModel(createWalker()), { rootMotion: true }));
  const events = [];
  mesh.onTime('Walk', [0, 0.25], ({ time }) => events.push(time));
  mesh.play('Walk', { fade: 1 });
  mesh.addLayer({ weight: 0.5 }).play('Walk', { time: 0.5 });
  return { world, mesh, state: () => [[...mesh.pose.matrices], mesh.position.toArray(), [...events]] };
}

test('plays clips, layers, fades, events and root motion at half speed as it would in ticks half as long', async () => {
  const [slowed, plain] = [await create(32), await create(64)];
  slowed.mesh.timeScale = 0.5;
  for (const { world } of [slowed, plain]) world.step(20);
  expect(slowed.state()).toEqual(plain.state());
  expect(plain.state()[2]).toEqual([0, 0.25]);
});

test('stands still at 0 in the middle of a fade, and then goes on from there', async () => {
  const [stopped, plain] = [await create(64), await create(64)];
  for (const { world } of [stopped, plain]) world.step(10);
  stopped.mesh.timeScale = 0;
  stopped.world.step(30);
  expect(stopped.state()).toEqual(plain.state());
  expect([stopped.mesh, plain.mesh].map(({ rootDelta }) => rootDelta.position.length() > 0)).toEqual([false, true]);
  stopped.mesh.timeScale = 1;
  for (const { world } of [stopped, plain]) world.step(10);
  expect(stopped.state()).toEqual(plain.state());
  expect(() => (plain.mesh.timeScale = -1)).toThrow(/INVALID_ARGUMENT: timeScale/);
});
