import fc from 'fast-check';
import { Vector3 } from 'three';
import { aimBone, createWorld, Group, SkeletalMesh, StaticMesh, twoBoneIK } from 'twinloop/game';
import { expect, test } from 'vitest';
import { createWalker, placeOf } from '../animation/walker.js';
import { expectRefusal } from '../skeletal/support.js';

const RIGHT_ARM = [
  ['RightArm', 1, [-0.2, 0.3, 0]],
  ['RightForeArm', 5, [-0.3, 0, 0]],
  ['RightHand', 6, [-0.25, 0, 0]],
];
const world = createWorld();
const load = (options) => world.loadModel(createWalker({ extra: RIGHT_ARM, ...options }));
const model = await load({ unit: 100, zUp: true });
const mirrored = await load({ scale: -1 });
const at = (mesh, name) => mesh.node(name).getWorldPosition();
const gap = (one, other) => one.getWorldPosition().distanceTo(other.getWorldPosition());

test('a limb ends at its target, or points at one that is too far or near, and keeps its lengths (seed 19)', () => {
  const vector = fc.array(fc.integer({ min: -8, max: 8 }), { minLength: 3, maxLength: 3 });
  const direction = vector.filter((axes) => axes.some(Boolean));
  const check = (offset, poleVector, clip, file) => {
    const mesh = new SkeletalMesh(file).play(clip, { time: 0.3 });
    mesh.position.set(1000, 0, 0);
    mesh.rotation.y = 1;
    const [shoulder, turn] = [at(mesh, 'LeftArm'), mesh.node('LeftHand').getWorldQuaternion()];
    const way = new Vector3(...offset).divideScalar(14);
    twoBoneIK(mesh, { effector: 'LeftHand', target: way.clone().add(shoulder), poleVector, keepRotation: true });
    const [elbow, hand] = [at(mesh, 'LeftForeArm').sub(shoulder), at(mesh, 'LeftHand').sub(shoulder)];
    expect(hand.distanceTo(way.clone().clampLength(0.05, 0.55))).toBeLessThan(1e-5);
    expect([elbow.length(), elbow.distanceTo(hand)]).toEqual([expect.closeTo(0.3, 5), expect.closeTo(0.25, 5)]);
    expect(mesh.node('LeftHand').getWorldQuaternion().angleTo(turn)).toBeLessThan(1e-3);
    const side = poleVector && new Vector3(...poleVector).applyQuaternion(mesh.quaternion).projectOnPlane(way);
    if (side?.length() > 0.1 && way.length() < 0.54) expect(elbow.projectOnPlane(way).angleTo(side)).toBeLessThan(1e-3);
  };
  const poles = fc.option(direction, { nil: undefined });
  fc.assert(
    fc.property(direction, poles, fc.constantFrom('Walk', 'Pose', 'Run'), fc.constantFrom(model, mirrored), check),
    { seed: 19 },
  );
});

test('a foot stays planted while the mesh moves and plays, by its weight, until it is disposed', () => {
  const [mesh, plain] = [0, 1].map(() => world.add(new SkeletalMesh(model)).play('Pose'));
  const hand = twoBoneIK(mesh, { effector: 'LeftHand' });
  world.step(3);
  for (const each of [mesh, plain]) each.position.x = 0.1;
  expect(gap(mesh.node('LeftHand'), hand.target)).toBeLessThan(1e-6);
  hand.target.position.z += 0.1;
  expect(gap(mesh.node('LeftHand'), hand.target)).toBeLessThan(1e-6);
  hand.weight = 0.25;
  expect(gap(mesh.node('LeftHand'), plain.node('LeftHand'))).toBeCloseTo(Math.hypot(0.1, 0.1) / 4, 5);
  hand.dispose();
  expect(mesh.pose.matrices).toEqual(plain.pose.matrices);
});

test('one hand follows a grip that the other holds, also as that is moved by IK or by game code', () => {
  const mesh = world.add(new SkeletalMesh(model)).play('Walk');
  const grip = new Group();
  mesh.node('RightHand').add(grip);
  const right = twoBoneIK(mesh, { effector: 'RightHand', target: mesh.node('Spine') });
  twoBoneIK(mesh, { effector: 'LeftHand', target: grip });
  right.target.position.set(0, 20, 30);
  for (let tick = 0; tick < 6; tick++) {
    if (tick < 3) world.step(5);
    else if (tick < 5) grip.position.x += 2;
    else right.target.position.y += 5;
    expect(gap(mesh.node('LeftHand'), grip)).toBeLessThan(1e-6);
    expect(gap(mesh.node('RightHand'), right.target)).toBeLessThan(1e-6);
  }
});

test.for([StaticMesh, SkeletalMesh])('a bone aims its forward at a target, within its angle: %#', (Mesh) => {
  const mesh = world.add(new Mesh(model));
  const forward = (name) => new Vector3(0, 0, 1).applyQuaternion(mesh.node(name).getWorldQuaternion());
  const ball = world.add(new Group());
  aimBone(mesh, { bone: 'LeftHand', target: ball });
  aimBone(mesh, { bone: 'RightHand', target: ball, maxAngle: 0.5, weight: 0.5 });
  for (const place of [
    [3, 4, 2],
    [0.75, 1.6, -9],
  ]) {
    ball.position.set(...place);
    expect(forward('LeftHand').angleTo(ball.position.clone().sub(at(mesh, 'LeftHand')))).toBeLessThan(1e-5);
    expect(forward('RightHand').angleTo(new Vector3(0, 0, 1))).toBeCloseTo(0.25);
  }
  world.remove(mesh);
  expect(ball.children).toEqual([]);
  world.add(mesh);
  ball.position.set(-5, 1.6, 0);
  expect(forward('LeftHand').x).toBeCloseTo(-1);
});

test('two meshes can aim at each other', () => {
  const [one, other] = [0, 1].map(() => world.add(new SkeletalMesh(model)).play('Walk'));
  other.position.z = 5;
  aimBone(one, { bone: 'LeftArm', axis: [1, 0, 0], target: other.node('Spine') });
  aimBone(other, { bone: 'LeftArm', axis: [1, 0, 0], target: one.node('Spine') });
  world.step(5);
  expect([one, other].map((mesh) => placeOf(mesh, 'LeftHand').z - placeOf(mesh, 'LeftArm').z)).toEqual([
    expect.closeTo(0.55, 1),
    expect.closeTo(-0.55, 1),
  ]);
});

test.each([
  [(mesh) => twoBoneIK(mesh, { effector: 'lefthand' }), /nearest are "LeftHand"/],
  [(mesh) => twoBoneIK(mesh, { effector: 'Hips' }), /root above "Armature"/],
  [(mesh) => twoBoneIK(mesh, { effector: 'LeftHand', joint: 'RightArm' }), /joint above "LeftHand"/],
  [(mesh) => twoBoneIK(mesh, { effector: 'LeftHand', poleVector: [0, 0, 0] }), /poleVector/],
  [(mesh) => aimBone(mesh, { bone: 'Spine', target: [1, NaN, 0] }), /target/],
  [(mesh) => aimBone(mesh, { bone: 'Spine', weight: 2 }), /weight/],
  [() => aimBone(new Group(), { bone: 'Spine' }), /StaticMesh or a SkeletalMesh/],
])('refuses bad input, and changes nothing: %#', (call, message) => {
  const mesh = new SkeletalMesh(model);
  expectRefusal(() => call(mesh), message);
  expect(mesh.changedNodes).toBeUndefined();
});
