import { Object3D, Quaternion, Vector3 } from 'three';
import { boxModel, createWorld, Group, SpotLight, StaticMesh } from 'twinloop/game';
import { expect, test } from 'vitest';
import { createRandom } from '../../../src/game-thread/values/random.js';
import { widestGap } from '../assets/oracle.js';
import { expectRefusal } from '../skeletal/support.js';

test("turns and moves as three's Object3D does, under a parent that is turned and scaled (seed 3)", () => {
  const random = createRandom(3);
  const [ours, theirs] = [Group, Object3D].map((Type) => {
    const child = new Type();
    const parent = new Type().add(child);
    parent.rotation.set(0.3, 1, -0.5);
    parent.scale.setScalar(2);
    child.scale.set(1, 3, 0.5);
    return child;
  });
  for (let round = 0; round < 20; round++) {
    const axis = new Vector3(random() - 0.5, random() - 0.5, random() - 0.5).normalize();
    const amount = random() * 4 - 2;
    const calls = [
      ...['rotateX', 'rotateY', 'rotateZ', 'translateX', 'translateY', 'translateZ'].map((name) => [name, amount]),
      ...['rotateOnAxis', 'rotateOnWorldAxis', 'translateOnAxis'].map((name) => [name, axis, amount]),
      ['applyQuaternion', new Quaternion().setFromAxisAngle(axis, amount)],
    ];
    for (const [name, ...values] of calls) {
      for (const each of [ours, theirs]) expect(each[name](...values)).toBe(each);
      const direction = theirs.getWorldDirection(new Vector3());
      expect(widestGap([...ours.getWorldDirection()], [...direction]), name).toBeLessThan(1e-9);
      expect(widestGap(ours.getWorldMatrix().elements, theirs.matrixWorld.elements), name).toBeLessThan(1e-9);
      expect(ours.rotation.y).toBeCloseTo(theirs.rotation.y, 6);
    }
  }
});

test('the direction of a camera or a light is the one that lookAt aims', () => {
  for (const each of [createWorld().camera, new SpotLight(), new Group()]) {
    each.teleport([0, 0, 0]).lookAt(3, 0, 4);
    expect(widestGap([...each.getWorldDirection()], [0.6, 0, 0.8])).toBeLessThan(1e-9);
  }
});

test('takes a tuple that is no unit vector as an axis, and a refused turn or move changes nothing', () => {
  const group = new Group().rotateOnAxis([0, 5, 0], 1);
  expectRefusal(() => group.rotateX(), /angle must be a finite/);
  expectRefusal(() => group.translateZ(NaN), /distance must be a finite/);
  expectRefusal(() => group.rotateOnWorldAxis(1, [0, 1, 0]), /axis must be three/);
  expectRefusal(() => group.traverse(), /callback must be a function/);
  expect([group.rotation.y, ...group.position]).toEqual([expect.closeTo(1, 9), 0, 0, 0]);
});

test('traverses parents first, finds by name, and lets the callback remove what it is given', () => {
  const [top, first, second] = ['top', 'first', 'second'].map((name) => Object.assign(new Group(), { name }));
  const leaf = Object.assign(new StaticMesh(boxModel()), { name: 'leaf' });
  createWorld().add(top.add(first.add(leaf), second));
  leaf.userData.hp = 3;
  expect([top.getObjectByName('leaf').userData, top.userData]).toEqual([{ hp: 3 }, {}]);
  expect(second.getObjectByName('leaf')).toBeUndefined();
  const names = [];
  top.traverse((each) => {
    names.push(each.name);
    each.parent?.remove(each);
  });
  expect([names, top.children]).toEqual([['top', 'first', 'leaf', 'second'], []]);
});
