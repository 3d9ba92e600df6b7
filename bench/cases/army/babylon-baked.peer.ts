import '@babylonjs/core/Lights/Shadows/shadowGeneratorSceneComponent.js';
import type { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { ShadowGenerator } from '@babylonjs/core/Lights/Shadows/shadowGenerator.js';
import { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateGround } from '@babylonjs/core/Meshes/Builders/groundBuilder.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { definePeer } from '../../harness/browser/peer.js';
import { DT } from '../../harness/case.js';
import { createBabylon } from '../../peers/babylon.js';
import { BAKED_FRAME_RATE, BAKED_SETTINGS, loadBaked } from '../../peers/babylon-baked.js';
import { addDefaultLights } from '../../peers/babylon-lights.js';
import { SHADOW, swayAt } from '../../peers/view.js';
import { armyOf, depthOf, GROUND, RANKS, sideOf, VIEW } from './ranks.js';

definePeer(async (canvas, size, variant) => {
  const { url, clip, scale, shadows } = armyOf(variant);
  const { scene, camera, render } = createBabylon(canvas, VIEW);
  const sun = addDefaultLights(scene);
  const { mesh, manager, ranges } = await loadBaked(scene, url, [clip]);
  const matrices = new Float32Array(size * 16);
  const settings = new Float32Array(size * 4);
  for (let index = 0; index < size; index++) {
    matrices.set([scale, 0, 0, 0, 0, scale, 0, 0, 0, 0, scale, 0, sideOf(index), 0, -depthOf(index), 1], index * 16);
    settings.set([...ranges[0], ((index * RANKS.lag) % 1) * BAKED_FRAME_RATE, BAKED_FRAME_RATE], index * 4);
  }
  mesh.thinInstanceSetBuffer('matrix', matrices, 16, true);
  mesh.thinInstanceSetBuffer(BAKED_SETTINGS, settings, 4, true);
  if (shadows) addShadows(sun, mesh, size);
  await scene.whenReadyAsync(true);
  for (const material of scene.materials) material.freeze();
  const shadowNote = shadows ? ' One shadow map, fitted by hand, with only those that are near enough.' : '';
  return {
    frame(index) {
      camera.position.x = swayAt(index);
      manager.time += DT;
      render();
    },
    count: () => mesh.thinInstanceCount,
    note: `Thin instances in static buffers, with all parts merged. It does not blend baked frames.${shadowNote}`,
  };
});

function addShadows(sun: DirectionalLight, mesh: Mesh, size: number): void {
  const scene = mesh.getScene();
  const ground = CreateGround('ground', { width: GROUND.size, height: GROUND.size }, scene);
  const { color, roughness, metalness: metallic } = GROUND.material;
  const albedoColor = Color3.FromHexString(color).toLinearSpace(true);
  ground.material = Object.assign(new PBRMaterial('ground', scene), { albedoColor, roughness, metallic });
  ground.receiveShadows = mesh.receiveShadows = true;

  const radius = 0.6 * SHADOW.distance;
  sun.position = new Vector3(0, 0, -radius).subtract(sun.direction.scale(2 * radius));
  Object.assign(sun, { shadowFrustumSize: 2 * radius, shadowMinZ: 0, shadowMaxZ: 4 * radius });
  const generator = new ShadowGenerator(SHADOW.mapSize, sun);
  Object.assign(generator, { usePercentageCloserFiltering: true, bias: 0.0005, normalBias: 0.03 });
  generator.filteringQuality = ShadowGenerator.QUALITY_MEDIUM;
  generator.addShadowCaster(mesh);

  // They are in order of depth, so a lower count leaves out those beyond the shadow's reach.
  let near = 0;
  while (near < size && depthOf(near) < SHADOW.distance) near++;
  const map = generator.getShadowMap();
  map?.onBeforeBindObservable.add(() => Object.assign(mesh, { thinInstanceCount: near }));
  map?.onAfterUnbindObservable.add(() => Object.assign(mesh, { thinInstanceCount: size }));
}
