import { join } from 'node:path';
import fc from 'fast-check';
import { Euler, Matrix4, Quaternion, Triangle, Vector3 } from 'three';
import { createWorld } from 'twinloop/game';
import { describe, expect, inject, test } from 'vitest';
import { poseVertices } from '../../../src/shared/assets/pose-vertices.js';
import { isMirroredAtRest } from '../../../src/shared/meshes/model-parts.js';
import { GltfBuilder, TRIANGLE, triangleGltf } from './gltf-builder.js';
import { expectSameAsThree, parseWithThree, widestGap } from './oracle.js';

const load = (builder, options?) => createWorld().loadModel(builder.glb(), options);
const STRIP = [0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 1, 0, 2, 0];

async function matchThree(builder) {
  const model = await load(builder);
  expectSameAsThree(model, await parseWithThree(builder.glb()));
  return model;
}

describe('vertex data', () => {
  test.each([Int8Array, Uint8Array, Int16Array, Uint16Array])('is read from a normalized %o', async (Type) => {
    const builder = new GltfBuilder();
    const values = (length) => Type.from({ length }, (_, at) => [-128, 127, -32768, 255, 7][at % 5] * (1 + (at % 2)));
    const attributes = {
      POSITION: builder.positions(values(9), { normalized: true }),
      TEXCOORD_0: builder.accessor(values(6), 2, { normalized: true }),
      TEXCOORD_1: builder.accessor(values(6), 2),
      COLOR_0: builder.accessor(values(9), 3, { normalized: true }),
    };
    builder.root({ mesh: builder.mesh({ attributes }), scale: [2, 3, 4] });
    await matchThree(builder);
  });

  test('is read from a sparse accessor that starts inside its view', async () => {
    const builder = new GltfBuilder();
    const sparse = {
      count: 1,
      indices: { bufferView: builder.view(new Uint16Array([2])), componentType: 5123 },
      values: { bufferView: builder.view(new Float32Array([5, 6, 7])) },
    };
    const POSITION = builder.positions([9, 9, 9, ...TRIANGLE], { byteOffset: 12, count: 3, sparse });
    builder.root({ mesh: builder.mesh({ attributes: { POSITION } }) });
    expect((await matchThree(builder)).bounds.max.toArray()).toEqual([5, 6, 7]);
  });

  test('is refused with a sparse index past its end', async () => {
    const builder = new GltfBuilder();
    const indices = { bufferView: builder.view(new Uint16Array([3])), componentType: 5123 };
    const sparse = { count: 1, indices, values: { bufferView: builder.view(new Float32Array([5, 6, 7])) } };
    builder.root({ mesh: builder.mesh({ attributes: { POSITION: builder.positions(TRIANGLE, { sparse }) } }) });
    await expect(load(builder)).rejects.toThrow(/ASSET_INVALID.*sparse index outside its 3 elements/);
  });

  test.each([5, 6])('in mode %i becomes a list of triangles', async (mode) => {
    const builder = new GltfBuilder();
    builder.root({ mesh: builder.mesh({ mode, attributes: { POSITION: builder.positions(STRIP) } }) });
    expect((await matchThree(builder)).primitives[0].index).toHaveLength(9);
  });

  test.each([
    [0, 'points', [0, 1, 2]],
    [1, 'lines', [0, 1]],
    [2, 'lines', [0, 1, 1, 2, 2, 0]],
    [3, 'lines', [0, 1, 1, 2]],
  ])('in mode %i becomes unlit %s', async (mode, name, index) => {
    const builder = new GltfBuilder();
    builder.root({ mesh: builder.mesh({ mode }) });
    const { primitives, materials } = await load(builder);
    expect([primitives[0].mode, [...primitives[0].index], materials[0].shading]).toEqual([name, index, 'unlit']);
  });

  test('gains no normals, so that it is shaded flat, and lies in shared memory', async () => {
    const { normal, position } = (await load(triangleGltf())).primitives[0].attributes;
    expect(normal).toBeUndefined();
    expect(position.buffer).toBeInstanceOf(SharedArrayBuffer);
  });

  test('is stored once for all the nodes that show it', async () => {
    const builder = triangleGltf();
    builder.root({ mesh: 0, translation: [3, 0, 0] });
    expect((await matchThree(builder)).primitives).toHaveLength(1);
  });
});

describe('a hierarchy', () => {
  const number = (min, max) => fc.integer({ min: min * 16, max: max * 16 }).map((value) => value / 16);
  const vector = (min, max) => fc.tuple(number(min, max), number(min, max), number(min, max));
  const nodes = fc.array(
    fc.record({
      parent: fc.nat(),
      turn: vector(-3, 3),
      translation: vector(-3, 3),
      scale: vector(0.5, 2),
      mirrors: fc.boolean(),
      asMatrix: fc.boolean(),
    }),
    { minLength: 2, maxLength: 6 },
  );

  test('of any shape, with a skin and morphs, rests as in three (seed 5)', async () => {
    const property = fc.asyncProperty(nodes, number(-1, 1), async (list, weight) => {
      const builder = new GltfBuilder();
      const targets = [{ POSITION: builder.positions([0, 0, 1, 0, 2, 0, 3, 0, 0]) }];
      const rigid = builder.mesh({ targets }, { weights: [weight] });
      const attributes = {
        JOINTS_0: builder.accessor(new Uint8Array([0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0]), 4),
        WEIGHTS_0: builder.accessor([0.2, 0.6, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0], 4),
      };
      const skinned = builder.mesh({ attributes, targets }, { weights: [0.5] });
      // Children come before their parents in the file.
      for (const [at, { turn, translation, scale, mirrors, asMatrix }] of list.entries()) {
        const half = new Vector3(...turn).length() / 2;
        const rotation = [...new Vector3(...turn).setLength(Math.sin(half)), Math.cos(half)];
        const sized = [mirrors ? -scale[0] : scale[0], scale[1], scale[2]];
        const quaternion = { _x: rotation[0], _y: rotation[1], _z: rotation[2], _w: rotation[3] };
        const matrix = new Matrix4().compose(new Vector3(...translation), quaternion, new Vector3(...sized)).elements;
        const mesh = at < 2 ? {} : { mesh: rigid };
        builder.node({ ...mesh, children: [], ...(asMatrix ? { matrix } : { translation, rotation, scale: sized }) });
      }
      for (const [at, { parent }] of list.entries()) {
        const above = builder.json.nodes[at + 1 + (parent % (list.length - at))];
        (above?.children ?? builder.json.scenes[0].nodes).push(at);
      }
      const binds = [new Matrix4().makeTranslation(1, 2, 3), new Matrix4().makeRotationX(1)];
      const inverseBindMatrices = builder.accessor(
        binds.flatMap(({ elements }) => elements),
        16,
      );
      builder.root({ mesh: skinned, skin: 0, translation: [7, 7, 7] });
      await matchThree(builder.with({ skins: [{ joints: [1, 0], inverseBindMatrices }] }));
    });
    await fc.assert(property, { seed: 5, numRuns: 40 });
  });

  test('keeps a matrix with axes of no length (seed 6)', async () => {
    const side = fc.constantFrom(0, 0, -2, 0.5);
    const turns = fc.oneof(vector(-3, 3), fc.constant([0, 0, 0]));
    const property = fc.asyncProperty(turns, fc.tuple(side, side, side), async (turn, scale) => {
      const rotation = new Quaternion().setFromEuler(new Euler(...turn));
      const { elements: matrix } = new Matrix4().compose(new Vector3(1, 2, 3), rotation, new Vector3(...scale));
      const world = createWorld();
      const { restMatrices } = await world.loadModel(
        triangleGltf()
          .with({ nodes: [{ mesh: 0, matrix }] })
          .glb(),
      );
      expect(widestGap(restMatrices, matrix)).toBeLessThan(1e-9);
      expect(world.problems).toEqual([]);
    });
    await fc.assert(property, { seed: 6, numRuns: 80 });
  });

  test('keeps normals square to their triangle under a mirror and an uneven scale', async () => {
    const builder = new GltfBuilder();
    const NORMAL = builder.accessor(Array(9).fill(1), 3);
    const mesh = builder.mesh({ attributes: { POSITION: builder.positions([1, 0, 0, 0, 1, 0, 0, 0, 1]), NORMAL } });
    builder.root({ mesh, scale: [-1, 2, 4] });
    const model = await load(builder);
    const out = { position: new Float32Array(9), normal: new Float32Array(9) };
    poseVertices(model, model.lods[0].parts[0], undefined, out);
    expect(new Vector3().fromArray(out.normal).angleTo(new Vector3(-1, 0.5, 0.25))).toBeCloseTo(0);
  });

  test('may be 20,000 nodes deep', async () => {
    const builder = triangleGltf();
    for (let depth = 0; depth < 20_000; depth++) builder.node({ children: [depth], translation: [1, 0, 0] });
    const model = await load(builder.with({ scenes: [{ nodes: [20_000] }] }));
    expect(model.bounds.min.x).toBe(20_000);
  });
});

describe('instances with colours', () => {
  /** Each triangle's corners and colour, from whichever corner comes first, as seen from its front. */
  function trianglesOf(model) {
    return model.lods[0].parts.flatMap((part) => {
      const { index, vertexCount, attributes } = model.primitives[part.primitive];
      const position = new Float32Array(vertexCount * 3);
      poseVertices(model, part, undefined, { position });
      return Array.from({ length: index.length / 3 }, (_, triangle) => {
        const corners = [...index.subarray(triangle * 3, triangle * 3 + 3)];
        const [a, b, c] = corners.map((corner) => new Vector3().fromArray(position, corner * 3));
        const facing =
          Math.sign(new Triangle(a, b, c).getNormal(new Vector3()).z) * (isMirroredAtRest(model, part) ? -1 : 1);
        return [
          a.x + b.x + c.x,
          a.y + b.y + c.y,
          facing,
          ...attributes.color.subarray(corners[0] * 4, corners[0] * 4 + 4),
        ];
      });
    });
  }

  test.each([
    [2, 2],
    [64, 1],
  ])('in %i colours are tinted, and take %i draws', async (colors, draws) => {
    const builder = new GltfBuilder();
    const instances = [...Array(64).keys()];
    const side = (at) => (at % 3 ? 1 : -1);
    const attributes = {
      TRANSLATION: builder.accessor(
        instances.flatMap((at) => [at, 0, 0]),
        3,
      ),
      SCALE: builder.accessor(
        instances.flatMap((at) => [side(at), 1, 1]),
        3,
      ),
      _COLOR_0: builder.accessor(
        instances.flatMap((at) => [(at % colors) / 64, 1, 0]),
        3,
      ),
    };
    const mesh = builder.mesh({ attributes: { COLOR_0: builder.accessor(Array(9).fill(0.5), 3) } });
    builder.root({ mesh, translation: [0, 1, 0], extensions: { EXT_mesh_gpu_instancing: { attributes } } });
    const model = await load(builder);
    expect(trianglesOf(model)).toEqual(
      instances.map((at) => [3 * at + side(at), 4, 1, (at % colors) / 128, 0.5, 0, 1]),
    );
    expect(new Set(model.lods[0].parts.map(({ primitive }) => primitive)).size).toBe(draws);
  });

  test('that are too many to merge share a palette near their colours, and that is reported', async () => {
    const builder = new GltfBuilder();
    const reds = Array.from({ length: 10_000 }, (_, at) => ((at * 7919) % 10_000) / 10_000);
    const _COLOR_0 = builder.accessor(
      reds.flatMap((red) => [red, 1, 0]),
      3,
    );
    const mesh = builder.mesh({ attributes: { POSITION: builder.positions(Array(561 * 3).fill(1)) } });
    builder.root({ mesh, extensions: { EXT_mesh_gpu_instancing: { attributes: { _COLOR_0 } } } });
    const world = createWorld();
    const { lods, primitives } = await world.loadModel(builder.glb());
    const errors = lods[0].parts.map(({ primitive }, at) =>
      Math.abs(primitives[primitive].attributes.color[0] - reds[at]),
    );
    expect(errors).toHaveLength(10_000);
    expect(Math.max(...errors)).toBeLessThan(1 / 60);
    expect(primitives.length).toBeLessThanOrEqual(33);
    expect(world.problems.splice(0)).toMatchObject([{ code: 'ASSET_UNSUPPORTED' }]);
  });
});

describe('scenes and levels', () => {
  function twoScenes() {
    const builder = triangleGltf();
    const far = builder.node({ mesh: 0, translation: [10, 0, 0] });
    return builder.with({
      scene: 1,
      scenes: [
        { name: 'Near', nodes: [0] },
        { name: 'Far', nodes: [far] },
      ],
    });
  }

  test("the file's own scene is loaded unless another is named", async () => {
    const lefts = await Promise.all(
      [undefined, 'Near', 0].map(async (scene) => (await load(twoScenes(), { scene })).bounds.min.x),
    );
    expect(lefts).toEqual([10, 0, 0]);
    await expect(load(twoScenes(), { scene: 'Mid' })).rejects.toThrow(/INVALID_ARGUMENT.*"Mid".*"Near", "Far"/);
  });

  test('a file with no scene shows its roots, and one with no mesh is empty', async () => {
    expect((await load(triangleGltf().with({ scenes: undefined }))).lods[0].parts).toHaveLength(1);
    expect((await load(new GltfBuilder())).bounds.isEmpty()).toBe(true);
  });

  test('MSFT_lod swaps a node under its parent, and leaves the rest at every level', async () => {
    const builder = triangleGltf();
    const coarse = builder.node({ name: 'coarse', mesh: builder.mesh() });
    const extras = { MSFT_screencoverage: [0.25, 0.01] };
    const fine = builder.node({
      name: 'fine',
      mesh: builder.mesh(),
      extensions: { MSFT_lod: { ids: [coarse] } },
      extras,
    });
    builder.root({ children: [fine], translation: [0, 5, 0] });
    const { lods, nodes, restMatrices } = await load(builder);
    expect(lods.map(({ parts, screenSize }) => [screenSize, ...parts.map(({ node }) => nodes[node].name)])).toEqual([
      [0.5, 'corner', 'fine'],
      [0, 'corner', 'coarse'],
    ]);
    expect(restMatrices[lods[1].parts[1].node * 16 + 13]).toBe(5);
  });
});

describe.skipIf(!inject('models'))('in Node', () => {
  test.each([
    ['CarbonSphereDraco.glb', 161_012],
    ['BoxMeshopt.glb', 24],
  ])('%s is decoded', async (file, vertices) => {
    const { primitives } = await createWorld().loadModel(join(inject('models'), file));
    expect(primitives.reduce((sum, { vertexCount }) => sum + vertexCount, 0)).toBe(vertices);
  });

  test('an unknown clip or bone is refused with the known ones', async () => {
    const fox = await createWorld().loadModel(join(inject('models'), 'Fox.glb'));
    expect([fox.clipIndex('Run'), fox.nodes[fox.nodeIndex('b_Head_05')].name]).toEqual([2, 'b_Head_05']);
    expect(() => fox.clipIndex('Fly')).toThrow(/INVALID_ARGUMENT.*"Fly".*"Survey", "Walk", "Run"/);
    expect(() => fox.clipIndex(3)).toThrow(/no clip 3/);
    expect(() => fox.nodeIndex('Head')).toThrow(/INVALID_ARGUMENT.*"Head".*"b_Head_05"/);
  });
});
