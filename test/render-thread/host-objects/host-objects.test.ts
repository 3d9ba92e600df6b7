import {
  BoxGeometry,
  BufferAttribute,
  Group,
  Mesh,
  MeshBasicMaterial,
  PerspectiveCamera,
  PlaneGeometry,
  Ray,
} from 'three';
import { Line2 } from 'three/addons/lines/Line2.js';
import { LineGeometry } from 'three/addons/lines/LineGeometry.js';
import { expect, test, vi } from 'vitest';
import { HostObjects } from '../../../src/render-thread/host-objects/host-objects.js';
import { readSurface, sourcesAmong } from '../../../src/render-thread/host-objects/host-surface.js';
import { PaintedMesh } from '../../../src/render-thread/host-objects/painted-mesh.js';

test('only a mesh that the camera shows hides a panel', () => {
  const [objects, camera, ray] = [new HostObjects(new Group()), new PerspectiveCamera(), new Ray()];
  ray.origin.set(0.1, 0.2, 5);
  const wall = new Mesh(new BoxGeometry());
  const outline = new Line2(new LineGeometry().setPositions([0, 0, 0, 1, 0, 0]));
  objects.register('room', new Group().add(outline, wall));
  const hides = () => objects.occludes(ray, 9, camera);
  expect(hides()).toBe(true);
  wall.layers.set(2);
  expect(hides()).toBe(false);
  camera.layers.enable(2);
  expect(hides()).toBe(true);
  wall.material.visible = false;
  expect(hides()).toBe(false);
});

test('tries few triangles of a large occluder, and follows its changes', () => {
  const [objects, camera, ray] = [new HostObjects(new Group()), new PerspectiveCamera(), new Ray()];
  ray.origin.set(0.101, 0.202, 5);
  const wall = new Mesh(new PlaneGeometry(2, 2, 128, 128));
  objects.register('wall', wall);
  const tries = vi.spyOn(wall, 'getVertexPosition');
  expect(objects.occludes(ray, 9, camera)).toBe(true);
  expect(tries.mock.calls.length).toBeLessThan(2000);
  wall.geometry.translate(0, 0.5, 0);
  expect(objects.occludes(ray, 9, camera)).toBe(true);
  wall.geometry.setDrawRange(0, 3000);
  expect([objects.occludes(ray, 9, camera), wall.geometry.drawRange]).toEqual([false, { start: 0, count: 3000 }]);
});

test('vertex colours are read only where a material shows them', () => {
  const geometry = new BoxGeometry().setAttribute('color', new BufferAttribute(new Float32Array(72).fill(0.5), 3));
  const materials = [false, true].map((vertexColors) => new MeshBasicMaterial({ vertexColors }));
  const redsOf = (mesh) => [0, 4].map((vertex) => readSurface(mesh, [mesh]).colors[vertex * 4]);
  expect(redsOf(new Mesh(geometry, materials))).toEqual([1, 0.5]);
  expect(redsOf(new Mesh(geometry, materials[1]))).toEqual([0.5, 0.5]);
});

test('paint comes off a mesh while it has another geometry, which has no colours to show', () => {
  const mesh = new Mesh(new BoxGeometry());
  const { geometry, material } = mesh;
  const { ranges } = readSurface(mesh, [mesh]);
  const painted = new PaintedMesh(sourcesAmong([mesh], ranges)[0]);
  mesh.geometry = new BoxGeometry(2);
  painted.applyStandIns();
  expect(mesh.material).toBe(material);
  expect(sourcesAmong([mesh], ranges)).toEqual([]);
  mesh.geometry = geometry;
  painted.applyStandIns();
  expect([mesh.material.vertexColors, mesh.geometry.hasAttribute('color')]).toEqual([true, true]);
});
