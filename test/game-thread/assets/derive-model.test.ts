import { boxModel, createWorld, SkeletalMesh, StaticMesh } from 'twinloop/game';
import { expect, test } from 'vitest';
import { about, CLIPS, createWalker, placeOf } from '../animation/walker.js';
import { createOddCharacter } from '../skeletal/odd-character.js';
import { addCrowd, expectRefusal } from '../skeletal/support.js';

const handAt = (model, clip, prefix = '') =>
  placeOf(new SkeletalMesh(model).play(clip, { time: 0.3 }), `${prefix}LeftHand`);

test.for([
  [{}, {}],
  [{ prefix: 'mixamorig:', unit: 100, zUp: true }, {}],
  [{ prefix: 'mixamorig1_', unit: 100, scale: 1 }, { prefix: 'mixamorig:' }],
  [{ prefix: 'mixamorig' }, { unit: 100, zUp: true }],
  [
    { prefix: 'Armature|mixamorig9:', unit: 39.37, scale: 1, zUp: true },
    { prefix: 'mixamorig', unit: 100 },
  ],
])('clips of a file with no mesh, written as %o, move a model as its own would', async ([lender, borrower]) => {
  const world = createWorld();
  const own = await world.loadModel(createWalker(borrower));
  const bare = await world.loadModel(createWalker({ ...borrower, clips: {} }));
  const lent = await world.loadModel(createWalker({ ...lender, mesh: false }));
  const hero = bare.with({ clips: [lent] });
  lent.release();
  for (const clip of Object.keys(CLIPS)) {
    expect(handAt(hero, clip, borrower.prefix).distanceTo(handAt(own, clip, borrower.prefix))).toBeLessThan(1e-5);
  }
  expect([bare.clips, hero.unmatchedBones, world.problems]).toEqual([[], [], []]);
});

test('a figure of other proportions keeps its own bones', async () => {
  const world = createWorld();
  const tall = await world.loadModel(createWalker({ stretch: { Hips: 1.5, LeftHand: 2 }, clips: {} }));
  const mesh = new SkeletalMesh(tall.with({ clips: [await world.loadModel(createWalker())] })).play('Turn');
  expect(placeOf(mesh, 'Hips').y).toBeCloseTo(1.5);
  expect(placeOf(mesh, 'LeftHand').distanceTo(placeOf(mesh, 'LeftForeArm'))).toBeCloseTo(0.5);
});

test('a lent clip wins its name or takes a new one, crowds play it, and bones with no match are reported', async () => {
  const world = createWorld();
  const model = await world.loadModel(createWalker());
  const wag = [
    2,
    ['Tail', 'rotation', about([0, 1, 0], 0), about([0, 1, 0], 1)],
    ['Hips', 'translation', [5, 1, 0], [5, 1, 0]],
  ];
  const file = await world.loadModel(
    createWalker({ mesh: false, extra: [['Tail', 0, [0, 0, -1]]], clips: { 'Take 001': [0], Run: wag } }),
  );
  const hero = model.with({ clips: [file] });
  expect(hero.clips.map(({ name, duration }) => `${name} ${duration}`)).toEqual([
    'Walk 1',
    'Run 2',
    'Turn 1',
    'Pose 0',
  ]);
  expect(hero.unmatchedBones).toEqual(['Tail']);
  expect(world.problems.map(({ message }) => message)).toEqual([expect.stringMatching(/ASSET_UNSUPPORTED.*"Tail"/)]);
  addCrowd(world, 1, { meshes: [model.with({ clips: { Wag: file } })], animations: ['Wag'] });
  world.step(3);
  expect(world.raycast({ origin: [5.1, 1.1, 5], direction: [0, 0, -1] })?.node).toBe('Hips');
});

test('hides nodes and what is under them from meshes and crowds, and copies nothing', async () => {
  const world = createWorld();
  const model = await world.loadModel(await createOddCharacter());
  const earless = model.with({ hide: ['Ear0'] }).with({ hide: ['Neck'] });
  expect(earless.lods[0].parts.map(({ node }) => model.nodes[node].name)).toEqual(['Body', 'Tail']);
  expect(earless.bounds.max.y).toBeLessThan(model.bounds.max.y);
  const atEar = { origin: [0, 1.4, 5], direction: [0, 0, -1] };
  const whole = world.add(new StaticMesh(model));
  world.add(new StaticMesh(earless));
  world.add(new SkeletalMesh(earless));
  addCrowd(world, 1, { meshes: [earless], animations: [] });
  world.step(2);
  expect(world.raycastAll(atEar).map(({ component }) => component)).toEqual([whole]);
  expect(earless.primitives).toBe(model.primitives);
});

test('refuses what it cannot do', async () => {
  const world = createWorld();
  const [model, odd] = [await world.loadModel(createWalker()), await world.loadModel(await createOddCharacter())];
  expectRefusal(() => model.with({ hide: ['Hand'] }), /no node "Hand". The nearest are "LeftHand"/);
  expectRefusal(() => model.with({ hide: 'Hips' }), /hide must be a list/);
  expectRefusal(() => model.with({ clips: odd }), /clips must be a list/);
  expectRefusal(() => model.with({ clips: ['/run.glb'] }), /must be a model/);
  expectRefusal(() => model.with({ clips: [boxModel()] }), /no clips to lend/);
  expectRefusal(() => model.with({ clips: [odd] }), /no bone of .* matches/);
  expectRefusal(() => model.with({ clips: { Jog: model } }), /no clip "Jog"/);
  expectRefusal(() => model.with({ hidden: [] }), /no option "hidden"/);
});
