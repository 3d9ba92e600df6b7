import { Vector3 } from 'three';
import { createWorld, defineMaterial, Group, SkeletalMesh } from 'twinloop/game';
import { beforeEach, expect, test, vi } from 'vitest';
import { SnapshotChannel } from '../../../src/game-thread/core/handoff/snapshot-channel.js';
import { parseWithThree } from '../assets/oracle.js';
import { createOddCharacter } from './odd-character.js';
import { poseWithThree } from './support.js';

const glb = await createOddCharacter();
let world;
let mesh;

beforeEach(async () => {
  world = createWorld();
  mesh = world.add(new SkeletalMesh(await world.loadModel(glb.slice())));
});

test('loops at its speed, in both directions, and seeks', () => {
  mesh.play('Clip1', { speed: 2 });
  world.step(45);
  expect([mesh.clip, mesh.time]).toEqual(['Clip1', expect.closeTo(0.5)]);
  mesh.speed = -1;
  world.step(45);
  expect(mesh.time).toBeCloseTo(0.75);
  expect(mesh.seek(3.25).time).toBeCloseTo(0.25);
  expect(mesh.stop().clip).toBeUndefined();
});

test('holds the end of a clip that does not loop, says so once, and then publishes nothing', () => {
  const finished = vi.fn();
  mesh.play('Clip1', { loop: false }).onFinish(finished);
  world.step(70);
  const commit = vi.spyOn(SnapshotChannel.prototype, 'commit');
  world.step(10);
  expect(commit).not.toHaveBeenCalled();
  commit.mockRestore();
  expect([mesh.time, mesh.finished, finished.mock.calls]).toEqual([1, true, [['Clip1']]]);
  mesh.seek(0.5);
  world.step(6);
  expect(mesh.time).toBeCloseTo(0.6);
});

test('also tells of a clip that starts at its end, or is sought to it', () => {
  const finished = vi.fn();
  mesh.onFinish(finished);
  mesh.play('Clip1', { loop: false, time: 1 });
  world.step(3);
  mesh.play('Clip2', { loop: false });
  world.step(3);
  mesh.seek(100);
  world.step(3);
  expect(finished.mock.calls).toEqual([['Clip1'], ['Clip2']]);
});

test('a fade that cuts another short starts from what was showing, and asking again does not restart it', () => {
  const ear = mesh.socket('Ear1');
  mesh.play('Clip0').crossFade('Clip1', 1);
  world.step(30);
  const before = ear.getWorldPosition();
  mesh.crossFade('Clip2', 1);
  expect(ear.getWorldPosition().distanceTo(before)).toBeLessThan(1e-9);
  world.onTick(() => mesh.crossFade('Clip2', 1));
  world.step(30);
  expect(mesh.time).toBeCloseTo(0.5);
});

test('a fade to the present clip takes a new speed and loop, and plays on from where it is', () => {
  mesh.play('Clip0', { time: 0.25 }).crossFade('Clip0', 1, { speed: 2, loop: false, time: 0 });
  world.step(6);
  expect([mesh.time, mesh.loop]).toEqual([expect.closeTo(0.45), false]);
  expect(mesh.crossFade('Clip0').speed).toBe(2);
});

test("a socket's children follow the bone, 1,000 km out", async () => {
  const gltf = await parseWithThree(glb);
  const hat = new Group();
  hat.position.set(0, 0.25, 0);
  mesh.play('Clip0').socket('Neck').add(hat);
  mesh.position.x = gltf.scene.position.x = 1e6;
  mesh.rotation.y = gltf.scene.rotation.y = 1;
  for (const ticks of [7, 20]) {
    world.step(ticks);
    const restore = poseWithThree(gltf, 0, world.time);
    const expected = gltf.scene.getObjectByName('Neck').localToWorld(new Vector3(0, 0.25, 0));
    restore();
    expect(hat.getWorldPosition().distanceTo(expected)).toBeLessThan(1e-6);
  }
  expect(hat.world).toBe(world);
});

test('is hit in its present pose, unless it is hidden', () => {
  mesh.play('Clip2');
  world.step(25);
  const { x, y } = mesh.socket('Ear2').getWorldPosition();
  const cast = () => world.raycast({ origin: [x, y, 5], direction: [0, 0, -1] });
  expect([cast().component, cast().node]).toEqual([mesh, 'Ear2']);
  mesh.visible = false;
  expect(cast()).toBeUndefined();
});

test('gives back its memory, and plays on when it is added again', () => {
  const cycle = () => {
    world.add(mesh).setMaterial('Body', defineMaterial());
    world.step(6);
    world.remove(mesh);
    world.step();
    return [world.stats().heapUsedBytes, world.stats().components];
  };
  world.remove(mesh.play('Clip1'));
  expect(cycle()).toEqual(cycle());
  expect(mesh.time).toBeCloseTo(0.2);
});

test.each([
  [() => mesh.play('Run'), /no clip "Run".*"Clip0", "Clip1", "Clip2"/],
  [() => mesh.socket('Hand'), /no node "Hand".*"Hip", "Neck"/],
  [() => mesh.play(1, { looping: true }), /no option "looping"/],
  [() => mesh.play(1, { speed: NaN }), /speed/],
  [() => mesh.crossFade(1, -1), /seconds/],
  [() => mesh.crossFade(0, 1, { sped: 2 }), /no option "sped"/],
  [() => mesh.seek(Infinity), /time to seek/],
  [() => mesh.setMaterial('Hair', defineMaterial()), /"Body".*"Hair"/],
  [() => mesh.setMaterial(0, defineMaterial({ factories: ['mesh'] })), /Add "skinned"/],
  [() => new SkeletalMesh('fox.glb'), /must be a model/],
])('refuses bad input, and changes nothing: %#', (call, message) => {
  mesh.play('Clip0', { time: 0.5 });
  expect(call).toThrow(expect.objectContaining({ code: 'INVALID_ARGUMENT', message: expect.stringMatching(message) }));
  expect([mesh.clip, mesh.time]).toEqual(['Clip0', 0.5]);
});
