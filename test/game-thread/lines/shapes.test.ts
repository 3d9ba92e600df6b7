import fc from 'fast-check';
import { Line3, Matrix4, PerspectiveCamera, Quaternion, Triangle, Vector3 } from 'three';
import { Group, SkeletalMesh } from 'twinloop/game';
import { expect, test } from 'vitest';
import { createCharacter } from '../../../demo/character/index.js';
import { KIND } from '../../../src/shared/lines/line-records.js';
import { watchWorld } from './watch-world.js';

const { world, elements, shown, inTick } = watchWorld();

/** The points of each element that `action` draws. */
function trace(action) {
  inTick(() => action(world.lines));
  return shown().map((points) => points.map((point) => new Vector3(...point)));
}

const lengthOf = (lines) => lines.reduce((sum, [from, to]) => sum + from.distanceTo(to), 0);
const coordinate = fc.integer({ min: -3, max: 3 });
const vector = fc.tuple(coordinate, coordinate, coordinate).map((point) => new Vector3(...point));
const RADIUS = 0.75;
const RING = 2 * Math.PI * RADIUS;

test('puts every round shape on its surface, however it is turned', () => {
  const property = fc.property(vector, vector, (from, to) => {
    fc.pre(!from.equals(to));
    const span = new Line3(from, to);
    const length = span.distance();
    const normal = to.clone().sub(from);
    const fromAxis = (point, clamp) => span.closestPointToPoint(point, clamp, new Vector3()).distanceTo(point) - RADIUS;
    const share = (point) => span.closestPointToPointParameter(point, false);
    const check = (action, total, error) => {
      const lines = trace(action);
      expect(lengthOf(lines) / total).toBeCloseTo(1, 2);
      expect(Math.max(...lines.flat().map((point) => Math.abs(error(point))))).toBeLessThan(1e-5);
    };
    const fromCenter = (point) => point.distanceTo(from) - RADIUS;
    const offCircle = (point) => Math.hypot(fromCenter(point), share(point));
    const offCone = (point) => fromAxis(point, false) + RADIUS * (1 - share(point));
    const offCapsule = (point) => fromAxis(point, true);
    check((lines) => lines.sphere(from, RADIUS), 3 * RING, fromCenter);
    check((lines) => lines.circle(from, normal, RADIUS), RING, offCircle);
    check((lines) => lines.cylinder(from, to, RADIUS), 2 * RING + 4 * length, offCapsule);
    check((lines) => lines.capsule(from, to, RADIUS), 4 * RING + 4 * length, offCapsule);
    check((lines) => lines.cone(from, to, RADIUS), RING + 4 * Math.hypot(length, RADIUS), offCone);

    const start = new Vector3(1, 2, 0.5);
    const arc = trace((lines) => lines.arc(from, normal, start, -2));
    const end = start.clone().sub(from).applyAxisAngle(normal.normalize(), -2).add(from);
    expect(arc[0][0].distanceTo(start) + arc.at(-1)[1].distanceTo(end)).toBeLessThan(1e-5);
    const arrow = trace((lines) => lines.arrow(from, to));
    expect(arrow.filter(([, tip]) => tip.distanceTo(to) < 1e-5)).toHaveLength(5);
  });
  fc.assert(property, { seed: 3, numRuns: 40, examples: [[new Vector3(0, 2, 0), new Vector3()]] });
});

test('draws an oriented box and a frustum through the corners of their cubes', () => {
  const rotation = new Quaternion(1, 2, 3, 4).normalize();
  const box = new Matrix4().compose(new Vector3(1, 2, 3), rotation, new Vector3(1, 2, 3));
  const camera = new PerspectiveCamera(60, 2, 1, 9);
  camera.position.set(4, 5, 6);
  const frustum = trace((lines) => lines.frustum(camera));
  const toClip = camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse);
  for (const [edges, toCube] of [
    [trace((lines) => lines.orientedBox([1, 2, 3], [2, 4, 6], rotation)), box.invert()],
    [frustum, toClip],
    [trace((lines) => lines.frustum(toClip)), toClip],
  ]) {
    for (const point of edges.flat()) for (const value of point.applyMatrix4(toCube)) expect(value ** 2).toBeCloseTo(1);
    expect(lengthOf(edges)).toBeCloseTo(24);
  }
});

test('draws solids as triangles that write depth only when they are opaque', () => {
  const faces = trace((lines) => lines.solidBox([0, 0, 0], [1, 2, 3])).map((points) => new Triangle(...points));
  expect(faces.reduce((sum, face) => sum + face.getArea(), 0)).toBeCloseTo(22);
  expect(faces.reduce((sum, face) => sum.add(face.getMidpoint(new Vector3())), new Vector3()).length()).toBeCloseTo(0);
  expect(elements()[0].kind).toBe(KIND.solid);
  trace((lines) => lines.solidMesh(Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0), [2, 0, 1], { color: '#fff8' }));
  expect(elements().map(({ kind, points }) => [kind, points.join()])).toEqual([[KIND.blended, '0,1,0,0,0,0,1,0,0']]);
});

test('draws grids, points, and the axes of a component', () => {
  expect(lengthOf(trace((lines) => lines.grid([0, 1, 0], 10, 5)))).toBe(120);
  expect(trace((lines) => lines.point([1, 2, 3]))).toEqual([[new Vector3(1, 2, 3), new Vector3(1, 2, 3)]]);
  const group = new Group();
  group.rotation.z = Math.PI / 2;
  expect(trace((lines) => lines.axes(group, 2))[0][1].y).toBeCloseTo(2);
  expect(trace((lines) => lines.polyline([[0, 0, 0]]))).toEqual([]);
});

test('draws a skeleton through its posed bones', async () => {
  const mesh = world
    .add(new SkeletalMesh(await world.loadModel(await createCharacter())))
    .play('Run', { speed: 0, time: 0.2 });
  mesh.position.set(3, 0, 1);
  const bones = trace((lines) => lines.skeleton(mesh));
  const hand = mesh.socket('HandL').getWorldPosition();
  expect(bones).toHaveLength(23);
  expect(bones.filter(([, end]) => end.distanceTo(hand) < 1e-5)).toHaveLength(1);
});
