import { REVISION, ShaderChunk, ShaderLib } from 'three';
import { SunLightShadow } from 'three/addons/lights/SunLightShadow.js';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { expect, onTestFinished, test } from 'vitest';
import { patchLighting } from '../../../src/render-thread/backend/shaders/lighting-patches.js';
import { mapSourceOf } from '../../../src/render-thread/backend/shaders/map-source.js';
import { patchFragment, patchVertex } from '../../../src/render-thread/backend/shaders/shader-source.js';
import { PLAIN_MAP } from '../../../src/shared/materials/shader-map.js';

const factory = { name: 'test', vertex: '', fragment: '', normals: false, projects: true };
const SLOTS = { directional: 2, point: 4, spot: 2 };
const GLASS = { shading: 'physical', features: ['transmission'], slots: [['glossinessMap', 0]] };
const inputsOf = (map, pass) => ({ map: { ...PLAIN_MAP, ...map }, factory, pass, flags: ['position'] });
const namesVersion = expect.objectContaining({
  code: 'RENDERER_FAILED',
  message: expect.stringContaining(`three r${REVISION} `),
});

test.each([
  ['basic', {}, 'color', ['alphatest', 'fog']],
  ['physical', GLASS, 'color', ['alphatest', 'fog', 'emissivemap', 'roughnessmap', 'transmission']],
  ['depth', {}, 'depth', ['alphatest']],
  ['distance', {}, 'distance', ['alphatest']],
])("three's %s shader has every anchor, and one that lacks any is refused", (name, map, pass, chunks) => {
  const inputs = inputsOf(map, pass);
  const stages = [
    [patchVertex, ShaderLib[name].vertexShader, ['project_vertex']],
    [patchFragment, ShaderLib[name].fragmentShader, chunks.map((chunk) => `${chunk}_fragment`)],
  ];
  for (const [patch, source, included] of stages) {
    const own = mapSourceOf(inputs, '');
    expect(patch(source, inputs, own)).toContain('tlTint');
    for (const anchor of ['void main() {', ...included.map((chunk) => `#include <${chunk}>`)]) {
      expect(() => patch(source.replace(anchor, ''), inputs, own), anchor).toThrow(namesVersion);
    }
  }
});

test.each([
  ['meshbasic_frag', 'vec4 diffuseColor'],
  ['depth_frag', 'vec4 diffuseColor'],
  ['distance_frag', 'vec4 diffuseColor'],
  ['meshphysical_frag', 'vec3 totalEmissiveRadiance'],
  ['roughnessmap_fragment', 'float roughnessFactor'],
  ['metalnessmap_fragment', 'float metalnessFactor'],
  ['normal_fragment_begin', 'vec3 nonPerturbedNormal'],
  ['project_vertex', 'vec4 mvPosition'],
  ['fog_fragment', 'float fogFactor'],
  ['transmission_fragment', 'modelMatrix'],
])('the chunk %s has the %s that our code uses', (chunk, declaration) => {
  expect(ShaderChunk[chunk]).toContain(declaration);
});

test("three's lighting chunks take every patch, and chunks that differ are refused", () => {
  const original = { ...ShaderChunk };
  onTestFinished(() => Object.assign(ShaderChunk, original));
  patchLighting({ shadowMap: {} }, SLOTS);
  const patched = Object.keys(original).filter((chunk) => ShaderChunk[chunk] !== original[chunk]);
  expect(patched).toHaveLength(5);
  for (const chunk of patched) {
    Object.assign(ShaderChunk, original, { [chunk]: '' });
    expect(() => patchLighting({ shadowMap: {} }, SLOTS), chunk).toThrow(namesVersion);
  }
});

test('a sun has two cascades, and three leaves the last value of each free', () => {
  expect(new SunLightShadow()._cascadeData).toHaveLength(2);
  expect(ShaderChunk.shadowmap_pars_fragment).toMatch(/SUN_LIGHT_CASCADES 2\s/);
  expect(ShaderChunk.shadowmap_pars_fragment).not.toContain('cascade.w');
});

test("three's KTX2 loader makes its workers from the text of BasisWorker, through its pool", () => {
  const { init, workerPool } = new KTX2Loader();
  expect(String(init)).toMatch(/BasisWorker\.toString\(\)[\s\S]*workerPool\.setWorkerCreator/);
  const create = () => {};
  workerPool.setWorkerCreator(create);
  expect(workerPool.workerCreator).toBe(create);
});
