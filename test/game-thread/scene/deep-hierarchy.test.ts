import { boxModel, createWorld, Group, StaticMesh } from 'twinloop/game';
import { expect, test } from 'vitest';

const model = boxModel();

/** Every walk of a hierarchy reads a node's `parent` or its `children`. */
function countSteps(levels, build) {
  let steps = 0;
  const createMesh = () => {
    const mesh = new StaticMesh(model);
    for (const name of ['parent', 'children']) {
      let value = mesh.transformNode[name];
      const get = () => {
        steps++;
        return value;
      };
      const set = (next) => {
        value = next;
      };
      Object.defineProperty(mesh.transformNode, name, { get, set });
    }
    return mesh;
  };
  const world = createWorld();
  const root = world.add(build(Array.from({ length: levels }, createMesh)));
  for (let tick = 0; tick < 3; tick++) {
    root.rotation.y += 0.1;
    world.step();
  }
  world.add(new Group()).attach(root);
  world.step();
  world.remove(root);
  return steps;
}

test.each([
  ['from the root down', (meshes) => meshes.slice(1).map((mesh, level) => meshes[level].add(mesh))[0]],
  ['from the leaf up', (meshes) => meshes.reduce((child, mesh) => mesh.add(child))],
  ['as one level', ([root, ...meshes]) => root.add(...meshes)],
])('builds a hierarchy %s, moves it and removes it in linear time', (_, build) => {
  expect(countSteps(800, build)).toBeLessThan(countSteps(100, build) * 9);
});
