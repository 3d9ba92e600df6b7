import fc from 'fast-check';
import { Object3D, OrthographicCamera, PerspectiveCamera, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { createRandom } from '../../../src/game-thread/values/random.js';
import { CopySelector } from '../../../src/render-thread/copies/copy-selector.js';
import { CopyPage, UNMIRRORED } from '../../../src/render-thread/copies/copy-source.js';
import { HYSTERESIS } from '../../../src/render-thread/copies/lod-choice.js';
import { RunList } from '../../../src/render-thread/copies/run-list.js';
import { ViewVolume } from '../../../src/render-thread/copies/view-volume.js';
import { expand } from './listed-copies.js';

const ERRORS = [0.01, 0.03, 0.1];
const HEIGHT = 500;
const FOCAL_LENGTH = HEIGHT / 2 / Math.tan((25 * Math.PI) / 180);

/** Copies of radius 1 before their scale, in pages of 32. A lone one may be `listed` under any index. */
function createSelector(copies, listed) {
  const pages = Array.from({ length: Math.ceil(copies.length / 32) }, (_, page) =>
    Object.assign(new CopyPage(page * 32), { count: Math.min(copies.length - page * 32, 32), windings: UNMIRRORED }),
  );
  if (listed) pages[0].indices = Uint32Array.of(listed);
  const readPose = (index, pose) => {
    const { position, scale } = copies[listed ? 0 : index];
    pose.set([...position, 0, 0, 0, 1, scale, scale, scale]);
    return true;
  };
  const rules = { lods: [{ screenSize: 0 }], sphere: [0, 0, 0, 1], lodRadius: 1, heavy: true };
  const selector = Object.assign(new CopySelector({ pages, readPose }, rules), { errors: ERRORS });
  selector.measure();
  return selector;
}

function viewFrom(z, camera = new PerspectiveCamera(50, 1, 0.1, 5000)) {
  const volume = Object.assign(new ViewVolume(), { tolerance: 1 / HEIGHT });
  camera.position.z = z;
  camera.updateMatrixWorld();
  volume.update(camera, new Object3D());
  return volume;
}

/** By copy. */
function lodsOf(selector, volume, viewer = volume) {
  const lists = Array.from({ length: 8 }, () => new RunList());
  const lods = [];
  selector.select(volume, viewer, lists);
  for (const [list, copies] of lists.map(expand).entries()) for (const copy of copies) lods[copy] = list / 2;
  return lods;
}

const scatter = (random, count) =>
  Array.from({ length: count }, (_, index) => ({
    position: new Vector3(random(), random(), -index * 0.5 - random()),
    scale: 0.8 + random() * 0.4,
  }));

test('gives each copy a level within a pixel, and no finer one than it needs, as the camera moves (seed 4)', () => {
  const property = fc.property(fc.nat(), (seed) => {
    const random = createRandom(seed);
    const copies = scatter(random, 300);
    const selector = createSelector(copies);
    for (let move = 0; move < 5; move++) {
      const eye = new Vector3(0, 0, 5 + random() * 20);
      const lods = lodsOf(selector, viewFrom(eye.z));
      const wrong = copies.filter(({ position, scale }, index) => {
        const lodAt = (distance) => ERRORS.filter((error) => error * scale * FOCAL_LENGTH < distance - scale).length;
        const distance = position.distanceTo(eye);
        return !(lods[index] <= lodAt(distance) && lods[index] >= lodAt(distance / HYSTERESIS));
      });
      expect(wrong).toEqual([]);
    }
  });
  fc.assert(property, { seed: 4, numRuns: 20 });
});

test.for([undefined, 500])('a copy that hovers about a limit keeps its level (listed as %s)', (listed) => {
  const copy = { position: new Vector3(), scale: 1 };
  const selector = createSelector([copy], listed);
  const limit = 1 + ERRORS[0] * FOCAL_LENGTH;
  const walk = (...shares) => shares.map((share) => lodsOf(selector, viewFrom(limit * share))[listed ?? 0]);
  expect(walk(0.98, 1.02, 0.98, 1.02)).toEqual([0, 0, 0, 0]);
  expect(walk(1.12, 1.08, 1.12, 1.02, 0.98)).toEqual([1, 1, 1, 1, 0]);
});

test("a shadow has its caster's level, or a coarser one within a texel", () => {
  const selector = createSelector(scatter(createRandom(1), 200));
  const viewer = viewFrom(5);
  const seen = lodsOf(selector, viewer);
  const lightOf = (extent) =>
    Object.assign(viewFrom(5, new OrthographicCamera(-extent, extent, extent, -extent, 0, 500)), { isShadow: true });
  expect(new Set(seen).size).toBe(4);
  expect(lodsOf(selector, lightOf(1.5), viewer)).toEqual(seen);
  expect(lodsOf(selector, lightOf(12), viewer)).toEqual(seen.map((lod) => Math.max(lod, 2)));
});

test('the levels of sorted copies do not overlap in depth', () => {
  const copies = scatter(createRandom(2), 200);
  const lods = lodsOf(Object.assign(createSelector(copies), { sorted: true }), viewFrom(5));
  const nearFirst = [...copies.keys()].sort((one, other) => copies[other].position.z - copies[one].position.z);
  expect(nearFirst.map((index) => lods[index])).toEqual(lods.toSorted());
  expect(new Set(lods).size).toBe(4);
});
