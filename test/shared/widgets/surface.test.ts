import fc from 'fast-check';
import { Vector3 } from 'three';
import { expect, test } from 'vitest';
import { surfacePoint } from '../../../src/shared/widgets/surface.js';

const near = (values) => values.map((value) => expect.closeTo(value, 9));
const shape = (arc, pivot = [0.5, 0.5]) => ({ width: Math.PI, height: 2, arc, pivot });

test('bends the sides toward the viewer for a positive arc, and away for a negative one', () => {
  expect(surfacePoint(shape(Math.PI), 1, 0)).toEqual(near([1, 1, 1]));
  expect(surfacePoint(shape(-Math.PI), 0, 1)).toEqual(near([-1, -1, -1]));
});

test('approaches the plane as the arc vanishes', () => {
  for (const arc of [0, 1e-10, -1e-320]) expect(surfacePoint(shape(arc), 1, 0)).toEqual(near([Math.PI / 2, 1, 0]));
});

test('keeps its width along the surface, and its pivot at the origin, at any arc', () => {
  const share = fc.double({ min: 0, max: 1, noNaN: true });
  const property = fc.property(share, share, share, (turn, u, v) => {
    const bent = shape((turn - 0.5) * 4 * Math.PI, [u, v]);
    const points = Array.from({ length: 201 }, (_, step) => new Vector3(...surfacePoint(bent, step / 200, 0)));
    const length = points.slice(1).reduce((sum, point, index) => sum + point.distanceTo(points[index]), 0);
    expect(length).toBeCloseTo(Math.PI, 3);
    expect(surfacePoint(bent, u, v)).toEqual(near([0, 0, 0]));
  });
  fc.assert(property, { seed: 3 });
});
