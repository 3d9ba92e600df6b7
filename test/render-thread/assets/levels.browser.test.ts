import { OrthographicCamera, TorusKnotGeometry, Vector3 } from 'three';
import { createModel, defineMaterial, InstanceBatch, planeModel, StaticMesh } from 'twinloop/game';
import { expect, test, vi } from 'vitest';
import { createBoxFile } from '../copies/box-file.js';
import { LevelScene, measure } from './level-scene.js';

const TRIANGLES = 64 * 12 * 2;
const knot = () => createModel(new TorusKnotGeometry(1, 0.3, 64, 12), defineMaterial({ color: 'gold' }));
const triangles = async (twin) => {
  await twin.ready();
  return twin.drawn.triangles;
};

test('draws a model at once, then with its levels, linking nothing, and frees them with it', async () => {
  const twin = new LevelScene();
  const { info } = twin.renderer;
  const { geometries } = info.memory;
  twin.sun.castShadow = true;
  const model = knot();
  const meshes = [0, 1, 2, 3].map(() => twin.world.add(new StaticMesh(model)));
  for (const [index, mesh] of meshes.entries()) mesh.position.set(index ** 2 - 1, 0, -4 * index ** 2);
  meshes[2].scale.x = -1;
  const ground = twin.world.add(new StaticMesh(planeModel()));
  ground.position.z = -1.5;
  ground.position.x = -2;
  twin.world.detail.pixelError = 0;
  const full = await twin.ready();
  const before = twin.drawn.triangles;
  const link = vi.spyOn(twin.renderer.getContext(), 'linkProgram');

  const { coarse, triangles: after } = await twin.compare();
  expect(after).toBeLessThan(before * 0.85);
  expect(full.find().count).toBeGreaterThan(2000);
  expect(measure(full, coarse).share).toBeLessThan(0.05);
  expect(link).not.toHaveBeenCalled();

  // As after a lost context.
  twin.connect();
  expect(measure(coarse, await twin.ready()).share).toBeLessThan(0.01);
  expect(twin.drawn.triangles).toBeLessThan(before * 0.85);

  for (const mesh of [...meshes, ground]) twin.world.remove(mesh);
  twin.tick(200);
  await twin.ready();
  expect(info.memory.geometries).toBe(geometries);
});

test('goes by pixels, for any camera, viewport and scale', async () => {
  const twin = new LevelScene();
  const batch = twin.world.add(new InstanceBatch(knot(), { capacity: 1 }));
  batch.addInstances({ positions: [0, 0, -35] });
  const far = await triangles(twin);
  expect(far).toBeLessThan(TRIANGLES / 2);

  batch.scale.setScalar(1000);
  twin.camera.far = 1e5;
  twin.camera.position.z = 5000;
  twin.camera.updateProjectionMatrix();
  expect(await triangles(twin)).toBe(far);

  twin.renderer.setViewport(0, 0, 24, 24);
  twin.frame();
  expect(await triangles(twin)).toBeLessThan(far);
  twin.renderer.setViewport(0, 0, 96, 96);

  // A host's second camera, which magnifies.
  twin.frame();
  twin.frame();
  twin.camera = new OrthographicCamera(-500, 500, 500, -500, 0, 1e5);
  twin.frame();
  expect(twin.drawn.triangles).toBeGreaterThan(far * 2);
  twin.camera = new OrthographicCamera(-4e4, 4e4, 4e4, -4e4, 0, 1e5);
  twin.frame();
  expect(twin.drawn.triangles).toBeLessThan(far);
  expect(twin.drawn.triangles).toBeGreaterThan(0);
});

test('keeps the finest level under paint, and under a vertex hook that states no margin', async () => {
  const twin = new LevelScene();
  const model = knot();
  twin.lookFrom([0, 0, 40]);
  const mesh = twin.world.add(new StaticMesh(model));
  expect(await triangles(twin)).toBeLessThan(TRIANGLES / 2);
  mesh.paintVertex({ index: 0, color: 'red' });
  expect(await triangles(twin)).toBe(TRIANGLES);
  twin.world.remove(mesh);

  const material = defineMaterial({ vertex: 'vertex.offset.y += 0.01 * sin(vertex.worldPosition.x);' });
  const waving = twin.world.add(new StaticMesh(model, { material }));
  expect(await triangles(twin)).toBe(TRIANGLES);
  twin.world.remove(waving);
  twin.world.add(new StaticMesh(model, { material, boundsMargin: 0.01 }));
  expect(await triangles(twin)).toBeLessThan(TRIANGLES / 2);
});

test("gives a vertex hook each part's own positions at every level", async () => {
  const twin = new LevelScene();
  const shape = () => {
    const geometry = new TorusKnotGeometry(1, 0.3, 64, 12);
    geometry.setAttribute('color', geometry.attributes.normal.clone());
    geometry.attributes.color.array.fill(1);
    return geometry;
  };
  const parts = [-2, 2].map((x) => ({ position: [x, 0, 0], color: [x] }));
  const model = await twin.world.loadModel(await createBoxFile({ parts, shape }));
  const vertex = 'vertex.color = vec4(0.5 + 0.2 * vertex.position.x, 0.5, 0.5 - 0.2 * vertex.position.x, 1);';
  const material = defineMaterial({ shading: 'unlit', vertex });
  twin.world.add(new StaticMesh(model, { material, boundsMargin: 0.001 }));
  twin.lookFrom([0, 0, 22]);
  const { full, coarse, triangles: fewer, fullTriangles } = await twin.compare();
  expect(fewer).toBeLessThan(fullTriangles);
  // So thin a shape is mostly edge. With the model's positions, nearly every pixel differs.
  expect(measure(full, coarse).share).toBeLessThan(0.3);
});

test('draws on with the old shader if levels arrive while a new one compiles', async () => {
  const twin = new LevelScene();
  const material = defineMaterial({ shading: 'unlit', surface: 'surface.color.r = float(QUALITY) / 2.0;' });
  twin.world.detail.pixelError = 0;
  twin.world.shaders.quality = 'high';
  twin.world.add(new StaticMesh(knot(), { material }));
  twin.lookFrom([0, 0, 40]);
  const { count } = (await twin.settle()).find();
  twin.world.detail.pixelError = 1;
  twin.tick();
  // This frame asks for the levels, and their arrival asks for a frame.
  twin.frame();
  expect(twin.mirror.isUnsettled).toBe(false);
  await expect.poll(() => twin.mirror.isUnsettled).toBe(true);
  twin.world.shaders.quality = 'low';
  twin.tick();
  expect(twin.frame().find().count).toBeGreaterThan(count / 2);
  expect(await triangles(twin)).toBeLessThan(TRIANGLES / 2);
});

test('keeps copies that blend in order across levels', async () => {
  const twin = new LevelScene();
  const model = knot();
  const material = defineMaterial({ blend: 'transparent', opacity: 0.7, shading: 'unlit' });
  // The nearest is the smallest on the screen, so by itself it would have the coarsest level.
  for (const [z, scale, color] of [
    [0, 0.3, 'red'],
    [-5, 2, 'lime'],
    [-60, 4, 'blue'],
  ]) {
    const mesh = twin.world.add(new StaticMesh(model, { material, color }));
    mesh.position.copy(new Vector3(0, 0, z));
    mesh.scale.setScalar(scale);
  }
  const { full, coarse, triangles: fewer, fullTriangles } = await twin.compare();
  expect(fewer).toBeLessThan(fullTriangles);
  expect(measure(full, coarse).share).toBeLessThan(0.05);
});

test('reports once that levels cannot be made, and draws on', async () => {
  const twin = new LevelScene();
  vi.spyOn(Worker.prototype, 'postMessage').mockImplementation(function () {
    this.dispatchEvent(new ErrorEvent('error', { cancelable: true }));
  });
  twin.lookFrom([0, 0, 40]);
  for (const model of [knot(), knot()]) twin.world.add(new StaticMesh(model));
  expect(await triangles(twin)).toBe(TRIANGLES * 2);
  expect(twin.problems.splice(0)).toMatchObject([{ code: 'WORKER_LOAD_FAILED', detail: /drawn in full/ }]);
});
