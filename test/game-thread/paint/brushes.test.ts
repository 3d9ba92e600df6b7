import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import fc from 'fast-check';
import { AnimationMixer, BufferAttribute, Matrix3, PlaneGeometry, TorusKnotGeometry, Vector3 } from 'three';
import { createModel, createWorld, exportGlb, SkeletalMesh, StaticMesh, sphereModel } from 'twinloop/game';
import { expect, inject, test } from 'vitest';
import { createCharacter } from '../../../demo/character/index.js';
import { drawablesOf, parseWithThree, REAL_FILES } from '../assets/oracle.js';
import { brushes, colorAt, expectBrush, place, placements, pointsOf } from './oracle.js';

const SEED = 7;

function scatteredGeometry() {
  const positions = new Float32Array(fc.sample(fc.integer({ min: -40, max: 40 }), { numRuns: 9000, seed: SEED }));
  return new PlaneGeometry()
    .setIndex(null)
    .setAttribute('position', new BufferAttribute(positions, 3))
    .deleteAttribute('uv')
    .deleteAttribute('normal');
}

/** Checks a mesh at rest, or a character in mid clip, against three's `getVertexPosition` for the same file. */
function expectLikeThree(mesh, { scene, animations }, numRuns) {
  const mixer = new AnimationMixer(scene);
  let reached = 0;
  const property = fc.property(placements, brushes, fc.nat(), fc.nat(98), (placement, brush, clip, percent) => {
    if (mesh instanceof SkeletalMesh) {
      const index = clip % animations.length;
      const time = (animations[index].duration * percent) / 100;
      mesh.play(index, { time });
      mixer.stopAllAction().clipAction(animations[index]).play();
      mixer.setTime(time);
    }
    // three keeps inverse bind matrices and bones in the world, so the oracle is posed first and placed afterward.
    place(mesh, placement);
    const toWorld = mesh.getWorldMatrix();
    const points = drawablesOf(scene).flatMap(({ object, matrix }) =>
      Array.from({ length: object.geometry.attributes.position.count }, (_, vertex) =>
        object.getVertexPosition(vertex, new Vector3()).applyMatrix4(matrix).applyMatrix4(toWorld),
      ),
    );
    reached += expectBrush(mesh, points, brush);
  });
  fc.assert(property, { seed: SEED, numRuns });
  expect(reached).toBeGreaterThan(0);
}

test.for([
  ['a knot', () => new TorusKnotGeometry(1, 0.3, 200, 24)],
  ['a flat grid', () => new PlaneGeometry(4, 1, 90, 50)],
  ['scattered points', scatteredGeometry],
])(`brushes reach what brute force does on %s (seed ${SEED})`, ([, create]) => {
  const geometry = create();
  const mesh = new StaticMesh(createModel(geometry));
  const property = fc.property(placements, brushes, (placement, brush) => {
    place(mesh, placement);
    expectBrush(mesh, pointsOf(geometry, mesh.getWorldMatrix()), brush);
  });
  fc.assert(property, { seed: SEED, numRuns: 40 });
});

test(`brushes follow the pose of a character as getVertexPosition does (seed ${SEED})`, async () => {
  const file = await createCharacter();
  expectLikeThree(new SkeletalMesh(await createWorld().loadModel(file)), await parseWithThree(file), 25);
});

test.skipIf(!inject('models')).for(REAL_FILES)(
  `brushes reach what brute force does on %s (seed ${SEED})`,
  async (name) => {
    const model = await createWorld().loadModel(join(inject('models'), name));
    const mesh = new StaticMesh(model);
    // In Node, three can neither decode Draco nor fetch the buffers of a .gltf, so it gets those as our export.
    const isDirect = name.endsWith('.glb') && !name.includes('Draco');
    const file = isDirect ? new Uint8Array(await readFile(join(inject('models'), name))) : await exportGlb(mesh);
    const parsed = await parseWithThree(file);
    const runs = mesh.getVertexColors().length > 100_000 ? 2 : 8;
    expectLikeThree(mesh, parsed, runs);
    if (model.clips.length > 0) expectLikeThree(new SkeletalMesh(model), parsed, runs);
  },
);

test(`a direction leaves what faces away, under any scale (seed ${SEED})`, () => {
  const geometry = new TorusKnotGeometry();
  const mesh = new StaticMesh(createModel(geometry));
  const direction = new Vector3(0.3, -1, 0.2);
  const property = fc.property(placements, (placement) => {
    place(mesh, placement);
    mesh.clearPaint();
    mesh.paintCapsule({ from: mesh.position, to: [1, 2, 3], radius: 50, color: 'black', direction });
    const colors = mesh.getVertexColors();
    const turn = new Matrix3().getNormalMatrix(mesh.getWorldMatrix());
    const { normal } = geometry.attributes;
    const wrong = Array.from({ length: normal.count }).filter((_, vertex) => {
      const alignment = new Vector3().fromBufferAttribute(normal, vertex).applyNormalMatrix(turn).dot(direction);
      return Math.abs(alignment) > 1e-6 && colors[vertex * 4] !== Number(alignment > 0);
    });
    expect(wrong.length).toBe(0);
  });
  fc.assert(property, { seed: SEED, numRuns: 20 });
});

test('a direction and its opposite split the vertices of a posed character', async () => {
  const mesh = new SkeletalMesh(await createWorld().loadModel(await createCharacter())).play('Run', { time: 0.2 });
  const count = mesh.getVertexColors().length / 4;
  const [front, back] = [-1, 1].map((z) =>
    mesh.paintFill({ color: 'red', direction: [0.013, 0.021, z].map((part, axis) => (axis < 2 ? part * z : part)) }),
  );
  expect(front + back).toBe(count);
  expect(front / count).toBeCloseTo(0.5, 1);
});

test('falloff fades a sphere and a box from their edges, and strength scales it', () => {
  const mesh = new StaticMesh(createModel({ positions: [0, 0.5, 0.75, 1, 1.1, 2].flatMap((x) => [x, 0, 0]) }));
  const reds = () => [0, 1, 2, 3, 4].map((vertex) => colorAt(mesh, vertex)[0]);
  expect(mesh.paintSphere({ center: [0, 0, 0], radius: 1, falloff: 0.5, color: 'black' })).toBe(4);
  expect(reds()).toEqual([0, 0, 0.5, 1, 1]);
  mesh.clearPaint();
  mesh.paintBox({ center: [0, 0, 0], size: [2, 0, 2], falloff: 0.5, strength: 0.5, color: 'black' });
  expect(reds()).toEqual([0.5, 0.5, 0.75, 1, 1]);
});

test.for([
  [{ blend: 'mix' }, [0.25, 0.75, 1, 0]],
  [{ blend: 'mix', channels: 'ga', strength: 0.5 }, [0.5, 0.625, 0.5, 0.25]],
  [{ blend: 'add' }, [0.75, 1, 1, 0.5]],
  [{ blend: 'subtract' }, [0.25, 0, 0, 0.5]],
  [{ blend: 'multiply', channels: 'rgba' }, [0.125, 0.375, 0.5, 0]],
  [{ blend: 'lighten' }, [0.5, 0.75, 1, 0.5]],
  [{ blend: 'darken' }, [0.25, 0.5, 0.5, 0.5]],
  [{ blend: 'erase', strength: 0.5 }, [0.75, 0.75, 0.75, 0.75]],
])('blends with %j', ([options, expected]) => {
  const mesh = new StaticMesh(sphereModel());
  mesh.paintFill({ color: [0.5, 0.5, 0.5, 0.5] });
  mesh.paintFill({ color: [0.25, 0.75, 1, 0], ...options });
  expect(colorAt(mesh, 100)).toEqual(expected);
});
