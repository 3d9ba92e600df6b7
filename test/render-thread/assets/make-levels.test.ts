import { CylinderGeometry, PlaneGeometry, Ray, SphereGeometry, Triangle, Vector3 } from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { createModel, createWorld, lodModel } from 'twinloop/game';
import { expect, test } from 'vitest';
import { restMatricesOf } from '../../../src/game-thread/assets/pose.js';
import { createRandom } from '../../../src/game-thread/values/random.js';
import { makeLevels } from '../../../src/render-thread/assets/levels/make-levels.js';
import { joinLevels, wantsLevels } from '../../../src/render-thread/assets/levels/model-levels.js';
import { poseVertices } from '../../../src/shared/assets/pose-vertices.js';

/** Each level with its error, and its triangles as vertex numbers and as posed shapes. */
async function levelsOf(data, pose?) {
  const { errors, ranges, wholeLevels, data: coarse } = joinLevels(data, await makeLevels(data, []));
  const [primitive] = coarse.primitives;
  const points = pointsOf(coarse, pose);
  return errors.map((error, level) => {
    const index = primitive.index.subarray(ranges[0][level * 2]).subarray(0, ranges[0][level * 2 + 1]);
    const corners = Array.from({ length: index.length / 3 }, (_, at) => [...index.subarray(at * 3, at * 3 + 3)]);
    const triangles = corners.map((three) => new Triangle(...three.map((vertex) => points[vertex])));
    return { error, corners, triangles, isWhole: level < wholeLevels[0], ...primitive.attributes };
  });
}

function pointsOf(data, pose) {
  const position = new Float32Array(data.primitives[0].vertexCount * 3);
  poseVertices(data, data.lods[0].parts[0], pose, { position });
  return Array.from({ length: position.length / 3 }, (_, vertex) => new Vector3().fromArray(position, vertex * 3));
}

/** By brute force: the farthest that any vertex of the model is from a level, over that level's error. */
function expectWithin(levels, data, pose?, slack = 1) {
  const nearest = new Vector3();
  expect(levels.length).toBeGreaterThan(1);
  for (const { error, triangles } of levels) {
    const distances = pointsOf(data, pose).map((point) =>
      Math.min(...triangles.map((triangle) => triangle.closestPointToPoint(point, nearest).distanceTo(point) || 0)),
    );
    expect(Math.max(...distances) / error, `${triangles.length} triangles`).toBeLessThan(slack);
  }
}

test('gives ever fewer triangles, each level within its error', async () => {
  const { data } = createModel(new SphereGeometry(3, 32, 16));
  const levels = await levelsOf(data);
  expectWithin(levels, data);
  for (const [at, level] of levels.slice(1).entries()) {
    expect(level.error).toBeGreaterThan(levels[at].error);
    expect(level.corners.length).toBeLessThan(levels[at].corners.length);
  }
  expect(levels.at(-1).corners.length).toBeLessThan(100);
});

test('keeps each triangle in one colour of a palette', async () => {
  const geometry = new SphereGeometry(1, 32, 16).toNonIndexed();
  const { uv, position } = geometry.attributes;
  for (let vertex = 0; vertex < uv.count; vertex++) {
    const first = vertex - (vertex % 3);
    // Neighbours in a row of 256 colours.
    uv.setXY(vertex, (Math.floor(position.getY(first) * 2 + 2) * 2 + Number(position.getX(first) > 0)) / 256, 0.5);
  }
  const levels = await levelsOf(createModel(geometry).data);
  expect(levels.at(-1).corners.length).toBeLessThan(100);
  for (const { corners, uv: values } of levels) {
    expect(corners.filter((three) => new Set(three.map((vertex) => values[vertex * 2])).size > 1)).toEqual([]);
  }
});

test('counts an inner part that shows through an outer one as error', async () => {
  const shells = (gap) => {
    const geometries = [1, 1 - gap].map((radius, inner) => {
      const geometry = new SphereGeometry(radius, 32, 16).rotateX(inner);
      const color = geometry.attributes.position.clone();
      color.array.fill(1 - inner);
      return geometry.setAttribute('color', color);
    });
    return levelsOf(createModel(mergeGeometries(geometries)).data);
  };
  const down = new Vector3();
  const random = createRandom(3);
  const directions = Array.from({ length: 200 }, () =>
    new Vector3(random(), random(), random()).subScalar(0.5).normalize(),
  );
  const levels = await shells(0.02);
  expect(levels.length).toBeGreaterThan(0);
  for (const { triangles, corners, color } of levels) {
    const dark = directions.filter((direction) => {
      const ray = new Ray(new Vector3(), direction);
      const heights = triangles.map(({ a, b, c }) => ray.intersectTriangle(a, b, c, false, down)?.length() ?? 0);
      return color[corners[heights.indexOf(Math.max(...heights))][0] * 4] === 0;
    });
    expect(dark.length / directions.length).toBeLessThan(0.12);
  }
});

test('leaves a crown of small leaves its leaves (seed 5)', async () => {
  const random = createRandom(5);
  const leaves = Array.from({ length: 1500 }, () =>
    new PlaneGeometry(0.03, 0.03)
      .rotateX(random() * 6)
      .rotateY(random() * 6)
      .translate(random(), random(), random()),
  );
  for (const { triangles, isWhole } of await levelsOf(createModel(mergeGeometries(leaves)).data)) {
    const area = triangles.reduce((sum, triangle) => sum + triangle.getArea(), 0) / (1500 * 0.03 ** 2);
    expect(area).toBeGreaterThan(isWhole ? 0.84 : 0.7);
  }
});

test('keeps the elbow of a straight limb', async () => {
  const { data } = createModel(new CylinderGeometry(0.15, 0.15, 2, 16, 20));
  const [primitive] = data.primitives;
  const { position } = primitive.attributes;
  const skinIndex = new Uint16Array(primitive.vertexCount * 4).map((_, at) => Number(at % 4 === 1));
  const skinWeight = new Float32Array(skinIndex.length).map((_, at) => {
    const upper = Math.min(Math.max(position[(at >> 2) * 3 + 1] * 2.5 + 0.5, 0), 1);
    return [1 - upper, upper, 0, 0][at % 4];
  });
  const nodes = [data.nodes[0], { ...data.nodes[0], parent: 0 }];
  const restMatrices = restMatricesOf(nodes);
  const limb = {
    ...data,
    nodes,
    restMatrices,
    skins: [{ joints: [0, 1], inverseBinds: Float32Array.from(restMatrices) }],
    primitives: [{ ...primitive, attributes: { ...primitive.attributes, skinIndex, skinWeight } }],
    lods: [{ parts: [{ ...data.lods[0].parts[0], skin: 0 }], screenSize: 0 }],
  };
  const bent = {
    matrices: restMatricesOf([nodes[0], { ...nodes[1], quaternion: [0, 0, Math.sin(0.5), Math.cos(0.5)] }]),
  };
  expectWithin(await levelsOf(limb, bent), limb, bent, 1.5);
});

test('keeps a bump that only a morph target raises', async () => {
  const { data } = createModel(new PlaneGeometry(2, 2, 20, 20));
  const [primitive] = data.primitives;
  const position = primitive.attributes.position.map((_, at, all) =>
    at % 3 === 2 ? 0.5 * Math.exp(-8 * (all[at - 2] ** 2 + all[at - 1] ** 2)) : 0,
  );
  const morphed = {
    ...data,
    nodes: [{ ...data.nodes[0], weights: [0] }],
    primitives: [{ ...primitive, morphTargets: [{ name: 'bump', position }] }],
  };
  const raised = { matrices: data.restMatrices, weights: [[1]] };
  expectWithin(await levelsOf(morphed, raised), morphed, raised, 1.5);
});

test('leaves alone a light model, one with levels of its own, and one that has no size', async () => {
  const ball = createModel(new SphereGeometry(1, 32, 16));
  expect(wantsLevels(createModel(new SphereGeometry(1, 12, 8)).data)).toBe(false);
  expect(wantsLevels(lodModel([ball, ball]).data)).toBe(false);
  expect(await levelsOf(createModel(new SphereGeometry(0, 32, 16)).data)).toEqual([]);
});

test('refuses a pixel error that is not a length', async () => {
  const { detail } = await createWorld();
  for (const bad of [-1, NaN, Infinity, '1', undefined]) {
    expect(() => Object.assign(detail, { pixelError: bad })).toThrow(/INVALID_ARGUMENT: detail.pixelError/);
  }
  expect(detail.pixelError).toBe(1);
});
