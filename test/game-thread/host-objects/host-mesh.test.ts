import { createWorld } from 'twinloop/game';
import { expect, test } from 'vitest';
import { HostMesh } from '../../../src/game-thread/host-objects/host-mesh.js';

const createMesh = () => {
  const positions = Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0);
  return new HostMesh('floor', {
    ranges: {},
    positions,
    indices: Uint32Array.of(0, 1, 2),
    colors: new Float32Array(12),
  });
};

test('offers no material or shadow to set, since the host draws it', () => {
  const mesh = createMesh();
  expect(['material', 'setMaterial', 'castShadow', 'receiveShadow'].filter((name) => name in mesh)).toEqual([]);
});

test('sends its paint only while it is painted and in a world', () => {
  const world = createWorld();
  const mesh = world.add(createMesh());
  const countAfter = (change) => {
    change();
    world.step();
    return world.stats().components;
  };
  const unpainted = countAfter(() => {});
  expect(countAfter(() => mesh.paintFill({ color: 'red' }))).toBe(unpainted + 1);
  expect(countAfter(() => world.remove(mesh))).toBeLessThan(unpainted);
  expect(countAfter(() => world.add(mesh))).toBe(unpainted + 1);
  expect(countAfter(() => mesh.clearPaint())).toBe(unpainted);
});
