import fc from 'fast-check';
import { Box3, Line3, Quaternion, Vector3 } from 'three';
import { expect } from 'vitest';

const between = (min, max) => fc.integer({ min: min * 1000, max: max * 1000 }).map((value) => value / 1000);
const triple = (number) => fc.tuple(number, number, number);
const turn = fc.tuple(between(-1, 1), between(-1, 1), between(-1, 1), between(0.1, 1));
const stretch = fc.tuple(between(0.3, 3), fc.constantFrom(1, -1)).map(([size, sign]) => size * sign);

/** Rotated, mirrored and scaled unevenly, near the origin or 1,000 km out. */
export const placements = fc.record({
  position: fc.oneof(triple(between(-5, 5)), fc.constant([1e6, 0, -1e6])),
  quaternion: turn,
  scale: triple(stretch),
});

/** A brush near some vertex, in shares of the mesh's size. */
export const brushes = fc.record({
  shape: fc.constantFrom('sphere', 'capsule', 'box'),
  near: fc.nat(),
  other: fc.nat(),
  sizes: triple(between(0.01, 0.6)),
  quaternion: turn,
});

export function place(object, { position, quaternion, scale }) {
  object.position.set(...position);
  object.quaternion.set(...quaternion).normalize();
  object.scale.set(...scale);
}

/** Paints `mesh` and checks each vertex against brute force over `points`, its vertices in the world. */
export function expectBrush(mesh, points, { shape, near, other, sizes, quaternion }) {
  const extent = new Box3().setFromPoints(points).getSize(new Vector3()).length();
  const [center, to] = [near, other].map((vertex) => points[vertex % points.length].clone().addScalar(extent / 500));
  const size = new Vector3(...sizes).multiplyScalar(extent);
  const radius = size.x / 2;
  const segment = new Line3(center, to);
  const unturn = new Quaternion(...quaternion).normalize().invert();
  const spare = new Vector3();
  const outside = {
    sphere: (point) => point.distanceTo(center) - radius,
    capsule: (point) =>
      point.distanceTo(center.equals(to) ? to : segment.closestPointToPoint(point, true, spare)) - radius,
    box: (point) => {
      const { x, y, z } = spare.subVectors(point, center).applyQuaternion(unturn);
      return Math.max(Math.abs(x) - size.x / 2, Math.abs(y) - size.y / 2, Math.abs(z) - size.z / 2);
    },
  }[shape];

  mesh.clearPaint();
  const before = mesh.getVertexColors();
  const color = [7, 8, 9, 0.25];
  const paint = {
    sphere: () => mesh.paintSphere({ center, radius, color }),
    capsule: () => mesh.paintCapsule({ from: center, to, radius, color }),
    box: () => mesh.paintBox({ center, size, quaternion, color }),
  }[shape];
  const reached = paint();
  const after = mesh.getVertexColors();
  expect(after.length).toBe(points.length * 4);
  const wrong = points.filter((point, vertex) => {
    const gap = outside(point);
    const matches = (value, channel) =>
      after[vertex * 4 + channel] === (gap < 0 ? value : before[vertex * 4 + channel]);
    return Math.abs(gap) > extent * 2e-5 && !color.every(matches);
  });
  expect(wrong.length).toBe(0);
  const counts = mesh.model.lods.map((_, lod) => mesh.getVertexColors(lod).filter((value) => value === 7).length);
  expect(reached).toBe(counts.reduce((sum, count) => sum + count));
  return reached;
}

export function pointsOf(geometry, matrix) {
  const { position } = geometry.attributes;
  return Array.from({ length: position.count }, (_, at) =>
    new Vector3().fromBufferAttribute(position, at).applyMatrix4(matrix),
  );
}

export const colorAt = (mesh, vertex, lod = 0) => [...mesh.getVertexColors(lod).subarray(vertex * 4, vertex * 4 + 4)];
export const coded = (code, text = '') => expect.objectContaining({ code, message: expect.stringContaining(text) });
