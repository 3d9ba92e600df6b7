import fc from 'fast-check';
import { createWorld, SkeletalMesh } from 'twinloop/game';
import { expect, test } from 'vitest';
import { createWalker } from './walker.js';

/** With 64 ticks a second, and speeds in quarters, every time is exact. */
async function listen(times, clip = 'Walk') {
  const world = createWorld({ tickRate: 64 });
  const mesh = world.add(new SkeletalMesh(await world.loadModel(createWalker())));
  const events = [];
  const stop = mesh.onTime(clip, times, (event) => events.push(event));
  return { world, mesh, events, stop, heard: () => events.splice(0).map(({ time }) => time) };
}

test('tells of each time that is passed once and in order, at any speed in either direction (seed 19)', async () => {
  const times = [0.125, 0.5, 0.75];
  const { world, mesh, heard } = await listen(times);
  const speeds = fc.array(fc.oneof(fc.integer({ min: -16, max: 16 }), fc.integer({ min: -300, max: 300 })), {
    maxLength: 40,
  });
  const check = (all, loop) => {
    mesh.play('Walk', { loop, time: 0.25 });
    const expected = [];
    let sixtyFourths = 16;
    for (const speed of all) {
      mesh.speed = speed;
      world.step();
      for (let step = 0; step < Math.abs(speed); step++) {
        sixtyFourths += Math.sign(speed);
        sixtyFourths = loop ? sixtyFourths & 63 : Math.min(Math.max(sixtyFourths, 0), 64);
        if (times.includes(sixtyFourths / 64)) expected.push(sixtyFourths / 64);
      }
    }
    expect(heard()).toEqual(expected);
  };
  fc.assert(fc.property(speeds, fc.boolean(), check), { seed: 19 });
});

test.each([
  [{ speed: 1 }, [0, 1, 0]],
  [{ speed: -1 }, [1, 0, 1]],
  [{ speed: 1, loop: false }, [0, 1]],
  [{ speed: -1, loop: false }, [1, 0]],
  [{ speed: 0 }, []],
])("tells of a clip's very start and end with %o", async (options, expected) => {
  const { world, mesh, heard } = await listen([0, 1]);
  mesh.play('Walk', options);
  world.step(100);
  expect(heard()).toEqual(expected);
});

test('a seek passes nothing, a stopped listener hears nothing, and a huge step is bounded', async () => {
  const { world, mesh, heard, stop } = await listen(0.5);
  mesh.play('Walk').seek(0.6);
  world.step(2);
  expect(heard()).toEqual([]);
  mesh.speed = 1e300;
  world.step();
  expect(heard().length).toBeLessThanOrEqual(101);
  stop();
  world.step();
  expect(heard()).toEqual([]);
});

test('in a fade the new clip is heard from its start, and the former one while it is most of the pose', async () => {
  const { world, mesh, events } = await listen([0.125, 0.375]);
  mesh.onTime('Turn', 0.125, (event) => events.push(event));
  mesh.play('Walk').crossFade('Turn', 0.5);
  world.step(40);
  expect(events).toEqual([
    { clip: 'Walk', time: 0.125, weight: 0.75 },
    { clip: 'Turn', time: 0.125, weight: 0.25 },
  ]);
});

test('a blend has one footstep a cycle, from the clip with most weight', async () => {
  const { world, mesh, events } = await listen(0.5);
  mesh.onTime('Run', 0.25, (event) => events.push(event));
  const blend = mesh.createBlend({ Walk: 0, Run: 1 });
  mesh.play(blend);
  blend.value = 0.25;
  world.step(56);
  blend.value = 0.75;
  world.step(40);
  expect(events.map(({ clip, weight }) => `${clip} ${weight}`)).toEqual(['Walk 0.75', 'Run 0.75']);
});

test('the mesh hears its layers, unless their weight is 0, and a listener may play, remove or throw', async () => {
  const { world, mesh, events } = await listen(0.25);
  mesh.addLayer({ weight: 0 }).play('Walk');
  const layer = mesh.addLayer({ weight: 0.5 }).play('Walk');
  layer.onTime('Walk', 0.25, () => {
    mesh.removeLayer(layer).play('Run');
    throw new Error('ouch');
  });
  expect(() => world.step(20)).toThrow('ouch');
  world.step(64);
  expect([mesh.clip, events]).toEqual(['Run', [{ clip: 'Walk', time: 0.25, weight: 0.5 }]]);
});
