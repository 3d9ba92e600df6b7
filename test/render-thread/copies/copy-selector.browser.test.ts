import fc from 'fast-check';
import { Frustum, Matrix4, PerspectiveCamera, Sphere, Vector3, WebGLRenderer } from 'three';
import { expect, test } from 'vitest';
import { createRandom } from '../../../src/game-thread/values/random.js';
import { listIndex } from '../../../src/render-thread/copies/copy-selector.js';
import { UNMIRRORED } from '../../../src/render-thread/copies/copy-source.js';
import { MeshCells } from '../../../src/render-thread/meshes/mesh-cells.js';
import { MESH_RECORD, MeshPool } from '../../../src/render-thread/meshes/mesh-pool.js';
import { listCopies } from './listed-copies.js';

const LODS = [{ screenSize: 0.05 }, { screenSize: 0.01 }, { screenSize: 0 }];

test('lists every mesh in view once, at the LOD that a test of it alone gives (seed 9)', () => {
  const pool = new MeshPool({ renderer: new WebGLRenderer() });
  const property = fc.property(fc.nat(), fc.constantFrom(0.5, 60, 900), fc.boolean(), (seed, extent, heavy) => {
    const random = createRandom(seed);
    const spread = () => (random() - 0.5) * extent;
    const cells = new MeshCells(pool, UNMIRRORED);
    const spheres = new Map();
    for (let step = 0; step < 4000; step++) {
      const slot = Math.floor(random() * 3000);
      const sphere = new Sphere(new Vector3(spread(), spread() / 10, spread()), 0.5 + random());
      const { center, radius } = sphere;
      if (spheres.delete(slot)) cells.remove(slot);
      else {
        spheres.set(slot, sphere);
        // The slot doubles as the red channel, to tell the records apart.
        cells.insert(Float64Array.of(slot, ...center, 0, 0, 0, 1, radius, radius, radius, slot, 0, 0, 1));
      }
    }
    const source = {
      pages: cells.cells.map(({ page }) => page),
      readPose: (index, pose) => pool.readPose(index, pose),
    };
    const camera = new PerspectiveCamera(50, 1, 0.1, 400);
    camera.position.set(spread(), 30, spread());
    camera.lookAt(0, 0, 0);
    camera.updateMatrixWorld();
    const lists = listCopies(source, { lods: LODS, heavy }, camera);

    const slotOf = (index) => pool.f32[index * MESH_RECORD.stride + MESH_RECORD.color];
    const listed = LODS.flatMap((_, lod) => lists[listIndex(lod, false)].map((index) => [slotOf(index), lod]));
    const frustum = new Frustum().setFromProjectionMatrix(
      new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse),
    );
    const inView = ([slot]) => frustum.intersectsSphere(spheres.get(slot));
    const expected = [...spheres].filter(inView).map(([slot, { center, radius }]) => {
      const size = radius / (center.distanceTo(camera.position) * Math.tan((25 * Math.PI) / 180));
      return [slot, LODS.findIndex(({ screenSize }) => size >= screenSize)];
    });
    expect(expected.length).toBeGreaterThan(0);
    expect((heavy ? listed : listed.filter(inView)).sort()).toEqual(expected.sort());
    cells.dispose();
    expect(pool.f32).toHaveLength(0);
  });
  fc.assert(property, { seed: 9, numRuns: 15 });
});
