import { Color } from 'three';
import { SkeletalMesh, StaticMesh } from 'twinloop/game';
import { test } from 'vitest';
import { parseWithThree } from '../../game-thread/assets/oracle.js';
import { levelGltf } from '../../game-thread/nodes/level.js';
import { TwinScene } from '../meshes/twin-scene.js';

const glb = levelGltf().glb();

async function show(Mesh, changes = {}) {
  const scene = new TwinScene();
  scene.lookFrom([0.5, 0.5, 6], [0.5, 0.5, 0]);
  const mesh = scene.world.add(new Mesh((await scene.world.loadModel(glb.slice())).with(changes)));
  const twin = (await parseWithThree(glb)).scene;
  twin.traverse((object) => {
    if (object.isLight || object.name === 'Secret') object.visible = false;
    if (object.isMesh) object.material = object.material.clone();
  });
  scene.plain.add(twin);
  return { scene, mesh, node: (name) => twin.getObjectByName(name) };
}

test('draws the nodes that a clip shows, in the very frame', async () => {
  const { scene, mesh, node } = await show(SkeletalMesh);
  await scene.expectSame(await scene.settle());
  mesh.play('Reveal', { time: 0.99 });
  scene.tick();
  [node('Secret').visible, node('Door').visible] = [true, false];
  await scene.expectSame(scene.frame());
});

test("draws a variant, with hooks of two extensions over the file's materials", async () => {
  const materials = (material) =>
    material
      .extend({ parameters: { glow: 0.1 }, surface: 'float green = glow; surface.emissive.g = green;' })
      .extend({ surface: 'float green = 3.0; surface.emissive.g *= green;' });
  const { scene, mesh, node } = await show(StaticMesh, { materials });
  mesh.variant = 'Fire';
  node('Door').material.color.set('red');
  for (const name of ['Door', 'Wall']) node(name).material.emissive = new Color(0, 0.3, 0);
  await scene.expectSame(await scene.settle());
});
