import { ATTRIBUTES, createWorld, parameter, SkeletalMesh } from 'twinloop/game';
import { expect, test } from 'vitest';
import { createOddCharacter } from '../../skeletal/odd-character.js';
import { addCrowd } from '../../skeletal/support.js';

const glb = await createOddCharacter();
const MONTH = 30 * 24 * 3600;

/** A crowd of one that is `age` seconds old, in a system that is as old. */
async function addAged(age, options) {
  const world = createWorld();
  const model = await world.loadModel(glb.slice());
  const { system, crowd } = addCrowd(world, 1, { meshes: [model], animationIndex: parameter('clip', 0), ...options });
  world.step(240);
  system.emitter().set(0, ATTRIBUTES.age, age);
  system.running.step.number = age * 60;
  world.step(2);
  return { world, model, system, crowd };
}

test.each([
  ['its age', {}, 1],
  ['an expression over its age', { animationTime: (p, { random }) => p.age.mul(1.3).add(random()) }, 1.3],
  ["the system's time, backward", { animationTime: (_, { time }) => time.negate() }, -1],
])('a character that goes by %s plays evenly after a month', async (_, options, speed) => {
  const { world, model, crowd } = await addAged(MONTH, options);
  const { duration } = model.clips[0];
  // Long enough for its record's time to be brought back a second time.
  for (const ticks of [1, 1, 1, 7, 300 * 60, 1, 1]) {
    const before = crowd.member(0).time;
    world.step(ticks);
    const loops = (crowd.member(0).time - before - (ticks * speed) / 60) / duration;
    expect(loops - Math.round(loops)).toBeCloseTo(0, 3);
  }
});

test.each([false, true])('a month-old character fades as a young one does, with restart %s', async (restart) => {
  const paths = [];
  for (const age of [0, MONTH]) {
    const { world, model, system, crowd } = await addAged(age, { animations: ['Clip0', { clip: 'Clip1', restart }] });
    expect(model.clips.slice(0, 2).map(({ duration }) => MONTH % duration)).toEqual([0, 0]);
    system.setParameter('clip', 1);
    const path = [];
    for (let tick = 0; tick < 20; tick++) {
      world.step();
      path.push(...crowd.getSocketPosition(0, 'Ear1'));
    }
    paths.push(path);
  }
  expect(paths[1]).toEqual(paths[0].map((value) => expect.closeTo(value, 3)));
});

test('a single character keeps its time after a month', async () => {
  const world = createWorld();
  const model = await world.loadModel(glb.slice());
  const mesh = world.add(new SkeletalMesh(model)).play(0, { time: MONTH * model.clips[0].duration });
  world.step(7);
  expect(mesh.time).toBeCloseTo(7 / 60, 9);
});
