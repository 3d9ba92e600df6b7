import fc from 'fast-check';
import { Matrix4, Object3D, Quaternion, Vector3 } from 'three';
import { createWorld, Group, SceneComponent } from 'twinloop/game';
import { MOTION, POSE } from 'twinloop/game/extend';
import { describe, expect, test } from 'vitest';
import { applyMotion } from '../../../src/render-thread/scene/motion.js';

/** Keeps the motion that it last published, and counts how often it is told of a move. */
class Marker extends SceneComponent {
  proxy = undefined;
  motion = new Float64Array(MOTION.stride);
  moves = 0;
  publications = 0;

  onMove() {
    this.moves++;
    super.onMove();
  }

  publish() {
    this.publications++;
    this.writeMotion(this.motion, 0);
  }

  drawnAt(blend) {
    const object = new Object3D();
    applyMotion(object, this.motion, 0, blend);
    return object.position;
  }
}

const number = (min, max) => fc.integer({ min: min * 100, max: max * 100 }).map((value) => value / 100);
const triple = (part) => fc.tuple(part, part, part);

function expectSameMatrix(component, object) {
  object.updateWorldMatrix(true, false);
  const { elements } = component.getWorldMatrix();
  for (const [index, value] of object.matrixWorld.elements.entries()) expect(elements[index]).toBeCloseTo(value, 6);
}

describe('world poses', () => {
  test('agree with three.js through any edits, reads and changes of parent (seed 5)', () => {
    const node = fc.nat(5);
    const edit = fc.oneof(
      fc.record({ node, position: triple(number(-5, 5)) }),
      fc.record({ node, rotation: triple(number(-3, 3)) }),
      fc.record({ node, size: number(0.5, 2), signs: triple(fc.constantFrom(1, 1, -1)) }),
      fc.record({ node, parent: node, method: fc.constantFrom('add', 'attach') }),
      fc.record({ node, read: fc.constant(true) }),
    );
    const property = fc.property(fc.array(edit, { maxLength: 40, size: 'max' }), (edits) => {
      const pairs = Array.from({ length: 6 }, () => [new Group(), new Object3D()]);
      for (const { node, position, rotation, size, signs, parent, method, read } of edits) {
        const [ours, theirs] = pairs[node];
        for (const each of pairs[node]) {
          if (position) each.position.set(...position);
          if (rotation) each.rotation.set(...rotation);
          if (size) each.scale.set(...signs).multiplyScalar(size);
        }
        if (read) expectSameMatrix(ours, theirs);
        if (!method) continue;
        const [ourParent, theirParent] = pairs[parent];
        if (theirs.getObjectById(theirParent.id)) {
          expect(() => ourParent[method](ours)).toThrow(/INVALID_ARGUMENT.*cycle/);
          continue;
        }
        ourParent[method](ours);
        theirParent[method](theirs);
        expectSameMatrix(ours, theirs);
        // A mirror can be split between scale and rotation in several ways. Go on from the same one.
        for (const part of ['position', 'quaternion', 'scale']) theirs[part].copy(ours[part]);
      }
      for (const pair of pairs) expectSameMatrix(...pair);
    });
    fc.assert(property, { seed: 5, numRuns: 150 });
  });

  test("stretch a turned child along its parent's axes", () => {
    const child = new Group();
    child.rotation.y = Math.PI / 2;
    new Group().add(child).scale.set(3, 1, 1);
    expect(child.getWorldScale().distanceTo(new Vector3(1, 1, 3))).toBeLessThan(1e-9);
  });

  test('look at a point in the world from under a turned parent', () => {
    const child = new Group();
    const parent = new Group().add(child);
    parent.rotation.set(1, 2, 3);
    parent.position.set(1, 0, 0);
    child.lookAt(1, 0, -4);
    expect(child.localToWorld(new Vector3(0, 0, 4)).distanceTo(new Vector3(1, 0, -4))).toBeLessThan(1e-9);
    expect(child.worldToLocal(new Vector3(1, 0, -4)).distanceTo(new Vector3(0, 0, 4))).toBeLessThan(1e-9);
  });

  test('follow a computed parent, which is worked out only when read', () => {
    class Socket extends Group {
      height = 0;
      computations = 0;
      raise() {
        this.height++;
        this.markMoved();
      }
      computePose(pose) {
        this.computations++;
        pose[POSE.position + 1] = this.height;
      }
    }
    const [socket, sword] = [new Socket(), new Marker()];
    const world = createWorld();
    world.add(new Group().add(socket)).position.x = 2;
    world.onTick(() => socket.raise());
    world.step(5);
    expect(socket.computations).toBe(0);
    socket.add(sword);
    world.step(2);
    expect(sword.drawnAt(0.5).toArray()).toEqual([2, 6.5, 0]);
    expect(socket.computations).toBe(2);
  });

  test('refuse what is not finite, and stay as they were', () => {
    const group = new Group();
    group.position.set(1, 2, 3);
    const attempts = [
      () => group.position.set(4, NaN, 0),
      () => group.position.copy({ x: 4, y: 5 }),
      () => group.position.set('1', 2, 3),
      () => group.scale.setX(Infinity),
      () => group.rotation.set(NaN, 0, 0),
      () => group.quaternion.set(NaN, 0, 0, 1),
      () => group.lookAt(1, 2),
      () => group.teleport([1, 2]),
      () => group.add(new Object3D()),
    ];
    for (const attempt of attempts) expect(attempt).toThrow(/INVALID_ARGUMENT/);
    expect(group.getWorldMatrix()).toEqual(new Matrix4().setPosition(1, 2, 3));
    expect(group.rotation.x).toBeCloseTo(0);
  });

  test('change as a plain vector does under each of its methods, or not at all', () => {
    const bad = new Vector3(4, NaN, 6);
    const good = new Vector3(4, 5, 6);
    const withY = (y) => new Matrix4().setPosition(4, y, 6);
    const argumentLists = [[good, 0.5], [bad, 0.5], [good, bad, 0.5], [withY(5), 3], [withY(NaN), 3], [1e308]];
    const methods = Object.getOwnPropertyNames(Vector3.prototype).filter((name) => !/^(constr|random|set$)/.test(name));
    const outcome = (vector, name, args) => {
      try {
        vector[name](...args);
      } catch {}
      return vector.toArray();
    };
    for (const name of methods) {
      for (const args of argumentLists) {
        const plain = outcome(new Vector3(1, 2, 3), name, args);
        const expected = plain.every(Number.isFinite) ? plain : [1, 2, 3];
        expect(outcome(new Group().position.set(1, 2, 3), name, args), name).toEqual(expected);
      }
    }
  });

  test('keep their very angles when a rotation is refused', () => {
    const { rotation, quaternion } = new Group();
    rotation.y = 2;
    expect(() => rotation.set(1, NaN, 0, 'ZYX')).toThrow(/INVALID_ARGUMENT/);
    expect(() => quaternion.set(NaN, 0, 0, 1)).toThrow(/INVALID_ARGUMENT/);
    expect(rotation.toArray()).toEqual([-0, 2, -0, 'XYZ']);
    expect(quaternion.y).toBeCloseTo(Math.sin(1));
  });

  test('are posted and cloned as plain vectors', () => {
    const group = new Group();
    group.position.set(1, 2, 3);
    expect(structuredClone(group.position)).toEqual({ x: 1, y: 2, z: 3 });
    group.position.clone().setX(9);
    group.quaternion.clone().set(1, 0, 0, 0);
    expect([group.position.x, group.getWorldQuaternion()]).toEqual([1, new Quaternion()]);
  });
});

describe('the cost of a move', () => {
  test('is one notice to each of its subtree, and nothing to the rest', () => {
    const world = createWorld();
    const [root, arm, hand, leg] = Array.from({ length: 4 }, () => new Marker());
    world.add(root.add(arm.add(hand), leg));
    world.step();
    for (let step = 1; step <= 10; step++) arm.position.x = step;
    root.position.set(0, 0, 0);
    root.rotation.y = 0;
    world.step(5);
    expect([root, arm, hand, leg].map(({ moves }) => moves)).toEqual([0, 1, 1, 0]);
    expect([root, arm, hand, leg].map(({ publications }) => publications)).toEqual([1, 2, 2, 1]);
  });

  test('stays within the call stack, by a limit on depth', () => {
    const world = createWorld();
    const root = new Group();
    let tip = root;
    for (let level = 1; level < 1000; level++) [tip] = tip.add(new Marker()).children;
    expect(() => tip.add(new Group())).toThrow(/LIMIT_REACHED.*1000/);
    expect(() => new Group().add(root)).toThrow(/LIMIT_REACHED/);
    world.add(root).teleport([1, 0, 0]);
    expect(tip.getWorldPosition().x).toBe(1);
    world.remove(root);
    expect(tip.world).toBeUndefined();
  });
});

describe('motion between ticks', () => {
  function setUp() {
    const world = createWorld();
    const child = new Marker();
    child.position.x = 10;
    const parent = world.add(new Group().add(child));
    world.step();
    return { world, parent, child };
  }

  test('keeps a child of a spinning, moving parent on its arc', () => {
    const { world, parent, child } = setUp();
    parent.rotation.z = 0.5;
    parent.position.z = 4;
    world.step();
    for (const blend of [0, 0.2, 0.5, 0.8, 1]) {
      const attached = new Vector3(10 * Math.cos(0.5 * blend), 10 * Math.sin(0.5 * blend), 4 * blend);
      // A straight line would be 31 cm off.
      expect(child.drawnAt(blend).distanceTo(attached)).toBeLessThan(0.011);
    }
  });

  test.each([
    ['its parent teleports', ({ parent }) => parent.teleport([0, 7, 0])],
    ['it is added to another parent', ({ world, child }) => world.add(new Group()).add(child).position.setY(7)],
    [
      'it is removed, moved and added again',
      ({ world, child }) => {
        world.remove(child);
        world.add(child).position.y = 7;
      },
    ],
  ])('is a jump when %s, and smooth after that', (_name, jump) => {
    const scene = setUp();
    const { world, child } = scene;
    jump(scene);
    world.step();
    expect(child.drawnAt(0.25).toArray()).toEqual([10, 7, 0]);
    child.position.x = 14;
    world.step();
    expect(child.drawnAt(0.25).toArray()).toEqual([11, 7, 0]);
  });
});

describe('children', () => {
  test('enter and leave a world with their parent, as a whole subtree', () => {
    const world = createWorld();
    const [root, arm, hand] = [new Group(), new Group(), new Group()];
    world.add(root).add(arm.add(hand));
    expect(hand.world).toBe(world);
    world.remove(arm);
    expect([root.children, arm.parent, hand.parent === arm, hand.world]).toEqual([[], undefined, true, undefined]);
    root.add(arm).remove(arm);
    expect([root.children, hand.world]).toEqual([[], undefined]);
  });

  test('leave the camera in the world, where it was', () => {
    const world = createWorld();
    const player = world.add(new Group().add(world.camera));
    player.position.x = 3;
    world.remove(player);
    expect(world.camera.world).toBe(world);
    expect(world.camera.position.toArray()).toEqual([3, 0, 5]);
  });

  test('are hidden with their parent', () => {
    const [parent, child] = [new Group(), new Group()];
    parent.visible = false;
    parent.add(child);
    expect([child.visible, child.shown]).toEqual([true, false]);
    expect(child.detach().shown).toBe(true);
  });

  test('stay out together, and stay a family, if one of them cannot be added', () => {
    const world = createWorld();
    const [root, good, bad] = [new Group(), new Group(), new Group()];
    bad.onAdd = () => {
      throw new Error('no room');
    };
    expect(() => world.add(root.add(good.add(bad)))).toThrow('no room');
    expect([root.world, good.world, bad.world]).toEqual([undefined, undefined, undefined]);
    expect(good.parent === root && bad.parent === good).toBe(true);
    expect(() => world.camera.add(bad)).toThrow('no room');
    expect(world.camera.children).toEqual([]);
  });

  test('cannot be shared between worlds', () => {
    expect(() => createWorld().camera.add(createWorld().camera)).toThrow(/INVALID_STATE.*another world/);
  });
});

test('leaves no trace of a child that the world refuses, or of a position with a bad part', () => {
  const [shelf, child, parent] = [new Group(), new Group(), createWorld().add(new Group())];
  parent.position.x = 3;
  shelf.add(child);
  child.onAdd = () => {
    throw new Error('refused');
  };
  expect(() => parent.add(child)).toThrow('refused');
  expect(() => parent.attach(child)).toThrow('refused');
  expect(() => child.position.fromArray([1, NaN, 0])).toThrow('three finite numbers');
  expect([child.parent === shelf, child.position.x]).toEqual([true, 0]);
});
