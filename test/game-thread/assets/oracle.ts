import { Box3, InterpolateDiscrete, Matrix4, Texture, Vector3 } from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { expect } from 'vitest';
import { posePositions } from '../../../src/game-thread/assets/pose.js';
import { ATTRIBUTE_SIZES } from '../../../src/shared/assets/model-data.js';

export const REAL_FILES = [
  'AnimatedMorphCube.glb',
  'BoxAnimated.glb',
  'BoxMeshopt.glb',
  'BoxVertexColors.glb',
  'CarbonSphereDraco.glb',
  'CesiumBalloonKTX2.glb',
  'CesiumMan.gltf',
  'Fox.glb',
  'InterpolationTest/interpolation_test.gltf',
  'KenneyPlatformer/character.glb',
  'PortalInterleaved.glb',
  'RiggedSimple.gltf',
  'RobotExpressive.glb',
  'SimpleInstancing.glb',
  'SimpleSkinLOD.gltf',
  'TerrainLowPoly.glb',
];

/** three's own loader, with blank textures. */
export function threeLoader() {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
  return loader.register((parser) => {
    parser.loadTextureImage = async () => new Texture();
    parser.options.ktx2Loader = {};
    return { name: 'blank_textures' };
  });
}

export const parseWithThree = (glb) => threeLoader().parseAsync(glb.slice().buffer, '');

/** What three draws, each instance on its own, in the order of a model's parts. */
export function drawablesOf(scene) {
  const drawables = [];
  scene.updateMatrixWorld(true);
  scene.traverse((object) => {
    if (!object.geometry) return;
    if (!object.isInstancedMesh) drawables.push({ object, matrix: object.matrixWorld });
    for (let instance = 0; object.isInstancedMesh && instance < object.count; instance++) {
      const matrix = new Matrix4();
      object.getMatrixAt(instance, matrix);
      drawables.push({ object, instance, matrix: matrix.premultiply(object.matrixWorld) });
    }
  });
  return drawables;
}

/** Checks a model's vertices, triangles, bounds and clips against what three made of the same file. */
export function expectSameAsThree(model, { scene, animations }) {
  const drawables = drawablesOf(scene);
  const { parts } = model.lods[0];
  expect(parts.length).toBe(drawables.length);
  const tolerance = 1e-5 * Math.max(model.sphere.radius, 1);
  const bounds = new Box3();
  const vertex = new Vector3();

  for (const [at, { object, matrix }] of drawables.entries()) {
    const { attributes, index, vertexCount } = model.primitives[parts[at].primitive];
    const { geometry } = object;
    expect(vertexCount).toBe(geometry.attributes.position.count);
    const expected = new Float64Array(vertexCount * 3);
    for (let number = 0; number < vertexCount; number++) {
      bounds.expandByPoint(object.getVertexPosition(number, vertex).applyMatrix4(matrix));
      vertex.toArray(expected, number * 3);
    }
    const posed = posePositions(model, parts[at], undefined, new Float32Array(vertexCount * 3));
    expect(widestGap(posed, expected)).toBeLessThan(tolerance);
    expect(widestGap(index, geometry.index?.array ?? expected.subarray(0, vertexCount).map((_, i) => i))).toBe(0);

    for (const name of ['normal', 'tangent', 'uv', 'uv1', 'color']) {
      const attribute = geometry.attributes[name];
      expect(name in attributes, name).toBe(Boolean(attribute));
      if (!attribute) continue;
      const size = ATTRIBUTE_SIZES[name];
      const read = (_, i) =>
        i % size < attribute.itemSize ? attribute.getComponent(Math.floor(i / size), i % size) : 1;
      expect(widestGap(attributes[name], new Float32Array(vertexCount * size).map(read)), name).toBeLessThan(1e-6);
    }
  }
  expect(widestGap([...model.bounds.min, ...model.bounds.max], [...bounds.min, ...bounds.max])).toBeLessThan(tolerance);

  expect(model.clips.map(({ name, duration }) => [name, duration])).toEqual(
    animations.map(({ name, duration }) => [name, duration]),
  );
  for (const [at, { tracks }] of animations.entries()) {
    // three has a track of weights for each primitive of a mesh, and they share their values.
    const distinct = tracks.filter(
      (track, i) => !track.name.includes('morph') || widestGap(track.values, tracks[i - 1]?.values ?? []) > 0,
    );
    expect(model.clips[at].channels.length).toBe(distinct.length);
    for (const [i, { times, values, interpolation }] of model.clips[at].channels.entries()) {
      const track = distinct[i];
      expect(widestGap(times, track.times) + widestGap(values, track.values)).toBeLessThan(1e-6);
      const isCubic = track.createInterpolant.isInterpolantFactoryMethodGLTFCubicSpline;
      expect(interpolation).toBe(
        isCubic ? 'cubic' : track.getInterpolation() === InterpolateDiscrete ? 'step' : 'linear',
      );
    }
  }
}

export function widestGap(actual, expected) {
  if (actual.length !== expected.length) return Infinity;
  let gap = 0;
  for (let at = 0; at < actual.length; at++) gap = Math.max(gap, Math.abs(actual[at] - expected[at]));
  return gap;
}
