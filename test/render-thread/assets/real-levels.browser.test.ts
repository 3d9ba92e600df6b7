import { Vector3 } from 'three';
import { StaticMesh } from 'twinloop/game';
import { expect, inject, test } from 'vitest';
import { expectBandsToHold, LevelScene, measure, VISIBLE_SHIFT } from './level-scene.js';

const FEW = ['Barbarian.glb'];
const ALL = [
  ...FEW,
  ...['CesiumMan.gltf', 'RobotExpressive.glb', 'Fox.glb', 'KenneyPlatformer/character.glb', 'PortalInterleaved.glb'],
  ...['TerrainLowPoly.glb', 'CesiumBalloonKTX2.glb', 'CarbonSphereDraco.glb'],
];
const isWide = Boolean(import.meta.env.VITE_ALL_MODELS);
const SIZE = 192;

test.skipIf(!inject('models')).for(isWide ? ALL : FEW)('%s looks the same with levels', async (file) => {
  const twin = new LevelScene(SIZE);
  const model = await twin.world.loadModel(new URL(`/@fs${inject('models')}/${file}`, location.href).href);
  const { center, radius } = model.sphere;
  const isHeavy = model.primitives.some(({ vertexCount }) => vertexCount > 20_000);
  const meshes = Array.from({ length: isHeavy ? 4 : 36 }, () => twin.world.add(new StaticMesh(model)));
  const place = (mesh, index, position) => {
    mesh.scale.setScalar(0.5 / radius);
    mesh.rotation.y = index * 2.4;
    mesh.position.copy(center.clone().multiply(mesh.scale).applyQuaternion(mesh.quaternion).negate().add(position));
  };

  // From near to far, each a metre across.
  const depths = meshes.map((_, index) => 1.6 * 24 ** (index / meshes.length));
  for (const [index, mesh] of meshes.entries()) {
    place(mesh, index, new Vector3((((index * 0.382) % 1) - 0.5) * 0.7 * depths[index], 0, -depths[index]));
  }
  twin.lookFrom([0, 1.2, 0], [0, 0, -3.5]);
  twin.tick(2);
  const { full, coarse, fullTriangles, triangles } = await twin.compare();
  const figures = [`${triangles}/${fullTriangles}`, `field ${(measure(full, coarse).share * 100).toFixed(1)}%`];
  expect(full.find().count).toBeGreaterThan(1000);
  expect(triangles).toBeLessThan(fullTriangles * 0.7);
  expect.soft(measure(full, coarse).share).toBeLessThan(0.05);
  expectBandsToHold(full, coarse);

  // Alone, as it goes away.
  for (const [index, mesh] of meshes.entries()) mesh.visible = index < 4;
  for (const pixels of isWide ? [160, 110, 80, 56, 40, 28] : [80]) {
    const distance = SIZE / 2 / Math.tan((25 * Math.PI) / 180) / pixels;
    const apart = Math.min(0.51, 44 / pixels);
    for (let index = 0; index < 4; index++) {
      place(meshes[index], index, new Vector3(index & 1 ? apart : -apart, index & 2 ? apart : -apart, 0));
    }
    twin.lookFrom([0, distance * 0.28, distance * 0.96]);
    twin.tick(2);
    const pictures = await twin.compare();
    const { share, shift } = measure(pictures.full, pictures.coarse);
    figures.push(`${pixels}px ${pictures.triangles / 4} ${(share * 100).toFixed(1)}%`);
    // The struts of the heavy model are finer than a pixel by then, and any change to them sparkles. Thin limbs follow.
    if (!isHeavy || pixels > 50) expect.soft(share, `at ${pixels} pixels`).toBeLessThan(pixels > 50 ? 0.05 : 0.07);
    expect.soft(shift, `at ${pixels} pixels`).toBeLessThan(VISIBLE_SHIFT);
  }
  if (isWide) console.info(file, figures.join(', '));
});
