import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { AnimationMixer, Matrix4, Vector3 } from 'three';
import { createWorld, SkeletalMesh } from 'twinloop/game';
import { describe, expect, inject, test, vi } from 'vitest';
import { bakeClip } from '../../../src/game-thread/animation/bake-clip.js';
import { frameTimes } from '../../../src/game-thread/animation/frame-times.js';
import { posePositions } from '../../../src/game-thread/assets/pose.js';
import { MATRIX_FLOATS, POSE_HEADER, rigOf } from '../../../src/shared/skeletal/rig.js';
import { drawablesOf, parseWithThree, REAL_FILES, widestGap } from '../assets/oracle.js';
import { createOddCharacter } from './odd-character.js';
import { poseWithThree } from './support.js';

const models = inject('models');
const SHARES = [0, 0.137, 0.4061, 0.731, 0.999, 1];
const vertex = new Vector3();

/** three's vertices, part by part. */
const verticesOf = (gltf) =>
  drawablesOf(gltf.scene).flatMap(({ object, matrix }) =>
    Array.from({ length: object.geometry.attributes.position.count }, (_, index) =>
      object.getVertexPosition(index, vertex).applyMatrix4(matrix).toArray(),
    ).flat(),
  );

const posed = (model, pose) =>
  model.lods[0].parts.flatMap((part) => [
    ...posePositions(model, part, pose, new Float32Array(model.primitives[part.primitive].vertexCount * 3)),
  ]);

/** Bakes a clip, and returns a plain reading of it: the two frames round a time, blended, as node matrices. */
function bake(model, clip) {
  const { frameFloats, palette, weights } = rigOf(model);
  const times = frameTimes(clip);
  const f32 = new Float32Array(times.length * frameFloats);
  const baked = { pointer: 0, duration: clip.duration, reach: 0 };
  Array.from(bakeClip({ f32 }, model, clip, times, baked));
  const poseAt = (time) => {
    const first = Math.min(
      times.findLastIndex((start) => start <= time),
      times.length - 2,
    );
    const span = times[first + 1] - times[first];
    const share = span > 0 ? (time - times[first]) / span : 1;
    const from = f32.subarray(first * frameFloats, (first + 1) * frameFloats);
    const frame = from.map((value, index) => value + (f32[(first + 1) * frameFloats + index] - value) * share);
    const pose = { matrices: new Float64Array(model.nodes.length * 16), weights: [] };
    for (const [index, { node, skin, joint }] of palette.entries()) {
      const start = POSE_HEADER.stride + index * MATRIX_FLOATS;
      const matrix = new Matrix4(...frame.subarray(start, start + MATRIX_FLOATS), 0, 0, 0, 1);
      if (skin >= 0) matrix.multiply(new Matrix4().fromArray(model.skins[skin].inverseBinds, joint * 16).invert());
      matrix.toArray(pose.matrices, node * 16);
    }
    for (const { node, offset } of weights) pose.weights[node] = frame.subarray(offset);
    return pose;
  };
  return { poseAt, reach: baked.reach };
}

function expectSameVertices(model, gltf) {
  const { radius } = model.sphere;
  const mesh = new SkeletalMesh(model);
  expect(widestGap(posed(model, mesh.pose), verticesOf(gltf)) / radius).toBeLessThan(1e-5);
  for (const [index, clip] of model.clips.entries()) {
    const { poseAt, reach } = bake(model, clip);
    for (const time of SHARES.map((share) => share * clip.duration)) {
      const restore = poseWithThree(gltf, index, time);
      const expected = verticesOf(gltf);
      restore();
      const label = `${clip.name} at ${time}`;
      const exact = posed(model, mesh.play(index, { time, loop: false }).pose);
      expect(widestGap(exact, expected) / radius, label).toBeLessThan(1e-5);
      expect(widestGap(posed(model, poseAt(time)), expected) / radius, `baked ${label}`).toBeLessThan(2e-3);
      const furthest = expected.reduce(
        (most, _, at) => (at % 3 ? most : Math.max(most, vertex.fromArray(expected, at).length())),
        0,
      );
      expect(reach * 1.00001, `the reach of ${label}`).toBeGreaterThan(furthest);
    }
  }
}

test("an odd character's vertices are three's, posed exactly and baked", async () => {
  const glb = await createOddCharacter();
  expectSameVertices(await createWorld().loadModel(glb.slice()), await parseWithThree(glb));
});

test("a cross-fade moves the vertices as three's mixer does", async () => {
  const glb = await createOddCharacter();
  const world = createWorld();
  const [model, gltf] = [await world.loadModel(glb.slice()), await parseWithThree(glb)];
  const mesh = world.add(new SkeletalMesh(model)).play('Clip0');
  const mixer = new AnimationMixer(gltf.scene);
  const [first, second] = gltf.animations.map((clip) => mixer.clipAction(clip));
  first.play();
  for (let tick = 1; tick < 100; tick++) {
    if (tick === 50) {
      mesh.crossFade('Clip1', 0.5);
      first.crossFadeTo(second.play(), 0.5, false);
    }
    world.step();
    mixer.update(world.dt);
    expect(widestGap(posed(model, mesh.pose), verticesOf(gltf)), `tick ${tick}`).toBeLessThan(1e-5);
  }
});

describe.skipIf(!models)('a real file', () => {
  // three decodes Draco only in a browser, where the pictures of that file are compared.
  test.each(REAL_FILES.filter((file) => !file.includes('Draco')))(
    "%s has three's vertices, posed and baked",
    async (file) => {
      vi.stubGlobal('ProgressEvent', Event);
      const path = join(models, file);
      let bytes = new Uint8Array(await readFile(path));
      if (file.startsWith('InterpolationTest')) {
        const json = JSON.parse(new TextDecoder().decode(bytes));
        for (const buffer of json.buffers) {
          buffer.uri = `data:application/octet-stream;base64,${await readFile(join(path, '..', buffer.uri), 'base64')}`;
        }
        bytes = new TextEncoder().encode(JSON.stringify(json));
      }
      const gltf = await parseWithThree(bytes).finally(vi.unstubAllGlobals);
      expectSameVertices(await createWorld().loadModel(path), gltf);
    },
  );
});
