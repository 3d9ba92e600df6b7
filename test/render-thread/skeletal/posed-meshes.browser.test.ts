import { BoxGeometry, Mesh, MeshBasicMaterial, MeshStandardMaterial } from 'three';
import { clone } from 'three/addons/utils/SkeletonUtils.js';
import { defineMaterial, SkeletalMesh, StaticMesh } from 'twinloop/game';
import { expect, test } from 'vitest';
import { parseWithThree } from '../../game-thread/assets/oracle.js';
import { createOddCharacter } from '../../game-thread/skeletal/odd-character.js';
import { poseWithThree } from '../../game-thread/skeletal/support.js';
import { TwinScene } from '../meshes/twin-scene.js';

const glb = await createOddCharacter();

async function createScene() {
  const twin = new TwinScene();
  // As the game loop does, since a fence may follow another.
  twin.engine.onWork = () => queueMicrotask(() => twin.engine.publish());
  const gltf = await parseWithThree(glb);
  gltf.scene.traverse((object) =>
    Object.assign(object, { frustumCulled: false, castShadow: true, receiveShadow: true }),
  );
  twin.lookFrom([0, 0.8, 3.2], [0, 0.7, 0]);
  return { twin, gltf, model: await twin.world.loadModel(glb.slice()) };
}

test.for([
  ['static', StaticMesh],
  ['skeletal', SkeletalMesh],
])("a %s mesh and its shadow follow its nodes as three's do, also for a new renderer", async ([, Type]) => {
  const { twin, gltf, model } = await createScene();
  twin.sun.shadow.mapSize.set(256, 256);
  const wall = new Mesh(new BoxGeometry(9, 9, 0.1), new MeshStandardMaterial());
  wall.position.z = -0.6;
  wall.receiveShadow = twin.sun.castShadow = true;
  twin.sun.position.set(1, 1, 4);
  twin.scene.add(wall);
  twin.plain.add(gltf.scene);
  const mesh = twin.world.add(new Type(model.with({ hide: ['Ear0'] }), { receiveShadow: false }));
  gltf.scene.traverse((object) => Object.assign(object, { receiveShadow: false, visible: object.name !== 'Ear0' }));
  const before = await twin.settle();

  const change = (action) => {
    action((name) => mesh.node(name), defineMaterial({ shading: 'unlit', color: 'yellow' }));
    action((name) => gltf.scene.getObjectByName(name), new MeshBasicMaterial({ color: 'yellow' }));
  };
  change((node) => {
    node('Neck').rotation.z = 0.5;
    node('Body').morphTargetInfluences[2] = 2;
    node('Ear1').scale.set(2, 2, 1);
    node('Tail').visible = false;
  });
  // Never a frame without the mesh, while its code and shaders are on their way.
  for (let frame = 0; frame < 4; frame++) {
    twin.tick();
    expect(twin.frame().find(([red, green]) => red > green * 2).count).toBeGreaterThan(100);
    await new Promise((resolve) => setTimeout(resolve));
  }
  const after = await twin.settle();
  expect(after.differences(before)).toBeGreaterThan(300);
  await twin.expectSame(after);

  // Ear0 and Ear2 are the instances of one draw.
  change((node, yellow) => {
    node('Ear0').visible = true;
    node('Ear2').material = yellow;
  });
  await twin.expectSame(await twin.settle());
  twin.tick(10);
  twin.connect();
  await twin.expectSame(await twin.settle());
});

test('paint stays on its part when others of its draw are hidden', async () => {
  const { twin, model } = await createScene();
  const mesh = twin.world.add(
    new StaticMesh(model.with({ hide: ['Ear0'] }), { material: defineMaterial({ shading: 'unlit' }) }),
  );
  const reds = async () => (await twin.settle()).find(([red, green]) => red > 200 && green < 50);
  expect((await reds()).count).toBe(0);
  mesh.paintSphere({ center: [0.5, 1.4, 0], radius: 0.29, color: 'red' });
  const painted = await reds();
  expect(painted.count).toBeGreaterThan(30);
  mesh.node('Ear0').visible = true;
  expect(await reds()).toEqual(painted);
});

test('meshes in different poses and colours share their draws, come and go, and upload nothing at rest', async () => {
  const { twin, gltf, model } = await createScene();
  twin.lookFrom([1e6, 0, 14], [1e6, 0, 0]);
  const pairs = Array.from({ length: 70 }, (_, index) => {
    const color = index % 2 ? 'white' : '#8080ff';
    const mesh = twin.world.add(new SkeletalMesh(model, { color })).play(index % 3, { time: index / 80, speed: 0 });
    const copy = clone(gltf.scene);
    poseWithThree({ scene: copy, animations: gltf.animations }, index % 3, index / 80);
    copy.traverse((object) => {
      object.material &&= object.material.clone();
      object.material?.color.multiply(new MeshBasicMaterial({ color }).color);
    });
    for (const each of [mesh, copy]) each.position.set((index % 10) * 1.2 - 5.4, Math.floor(index / 10) * 1.7 - 6, 0);
    mesh.position.x += 1e6;
    twin.plain.add(copy);
    return { mesh, copy };
  });
  // three's skinning is in floats, so its meshes stay near the origin.
  const expectSame = async (ours) => {
    twin.lookFrom([0, 0, 14]);
    await twin.expectSame(ours);
    twin.lookFrom([1e6, 0, 14], [1e6, 0, 0]);
  };
  const first = await twin.settle();
  expect(twin.drawn.calls).toBe(4);
  await expectSame(first);

  twin.tick(10);
  for (const { mesh, copy } of [...pairs.slice(60), ...pairs.slice(3, 9)]) {
    if (mesh.seed % 2) twin.world.remove(mesh);
    else mesh.visible = false;
    copy.visible = false;
  }
  twin.world.add(new SkeletalMesh(model)).position.set(0, 0, 100);
  twin.tick(10);
  await expectSame(twin.frame());
  const uploads = twin.watchUploads();
  twin.tick(2);
  twin.frame();
  twin.frame();
  expect(uploads()).toBeLessThan(40);
});

test('a node is drawn between two ticks, unless it has jumped', async () => {
  const { twin, gltf, model } = await createScene();
  const mesh = twin.world.add(new SkeletalMesh(model));
  twin.plain.add(gltf.scene);
  await twin.settle();
  twin.tick(10);
  mesh.node('Hip').position.x = 1;
  gltf.scene.getObjectByName('Hip').position.x = 0.25;
  twin.tick();
  await twin.expectSame(twin.frame(0.25));
  mesh.node('Hip').teleport([-0.5, 0.2, 0]);
  gltf.scene.getObjectByName('Hip').position.x = -0.5;
  twin.tick();
  await twin.expectSame(twin.frame(0.25));
});
