// Counts what a variant takes of a GPU, before it is linked: a driver that refuses it says only that it did.
import { type ShaderMap, withoutComments, wordsOf } from '../../../shared/materials/shader-map.js';
import type { SceneState } from '../../../shared/materials/variant.js';
import { argumentsOf, VARYINGS, varyingsOf } from './hook-source.js';
import { LIGHT_VECTORS, LIT_VECTORS, SHADOW_VECTORS } from './light-limits.js';
import { hasVolume } from './map-source.js';
import { hasFinish, type ShaderInputs } from './shader-inputs.js';

/** Texture units are exact. The rest may be a little high. */
export interface ShaderNeeds {
  fragmentTextures: number;
  vertexTextures: number;
  fragmentVectors: number;
  vertexVectors: number;
  varyings: number;
}

const UNLIT_VECTORS = 16;
const VERTEX_VECTORS = 24;
const PHYSICAL_VECTORS = 3;
const FEATURE_VECTORS = {
  alphaTest: 1,
  anisotropy: 1,
  clearcoat: 3,
  diffuseRoughness: 1,
  dispersion: 1,
  iridescence: 4,
  sheen: 2,
  transmission: 9,
};
/** A matrix and a shadow's settings. A sun's are in the fragment shader alone. */
const SHADOW_VERTEX_VECTORS = 11;
const DECLARATION = /\b(uniform|varying)\s+(?:\w+p\s+)?(\w+)\s+([^;]+);/g;

/** `scene` has no shadows where the renderer draws none. */
export function needsOf(inputs: ShaderInputs, scene: SceneState, logarithmicDepth: boolean): ShaderNeeds {
  const { map, factory } = inputs;
  const lit = map.shading !== 'unlit';
  const transmits = map.features.includes('transmission');
  const vertex = uniformsOf(map, 'vertex', factory.vertex);
  const fragment = uniformsOf(map, 'surface', factory.fragment);
  const localShadows = scene.directionalShadows + scene.pointShadows + scene.spotShadows;
  const litTextures = 1 + Math.sign(scene.environment) + 2 * Math.sign(scene.rectAreaLights) + Number(transmits);
  const featureVectors = sum(map.features.map((feature) => FEATURE_VECTORS[feature]));
  const shadingVectors = { unlit: UNLIT_VECTORS, standard: LIT_VECTORS, physical: LIT_VECTORS + PHYSICAL_VECTORS };
  return {
    fragmentTextures: fragment.textures + map.slots.length + localShadows + scene.sunShadows + (lit ? litTextures : 0),
    vertexTextures: vertex.textures,
    fragmentVectors: fragment.vectors + shadingVectors[map.shading] + featureVectors + sceneVectors(scene),
    vertexVectors: vertex.vectors + VERTEX_VECTORS + 3 * map.slots.length + SHADOW_VERTEX_VECTORS * localShadows,
    varyings: packedRows(varyingTypes(inputs, scene, logarithmicDepth)) + localShadows,
  };
}

function sceneVectors(scene: SceneState): number {
  return sum([
    (scene.sunLights + scene.directionalLights) * LIGHT_VECTORS.directional,
    scene.pointLights * LIGHT_VECTORS.point,
    scene.spotLights * LIGHT_VECTORS.spot,
    Math.max(scene.hemisphereLights - 1, 0) * 3,
    scene.rectAreaLights * 4,
    scene.sunShadows * SHADOW_VECTORS.directional,
    scene.directionalShadows * 5,
    scene.pointShadows * SHADOW_VECTORS.point,
    scene.spotShadows * SHADOW_VECTORS.spot,
    scene.clippingPlanes,
  ]);
}

/** What one stage's hook and factory code read. Values lie in arrays, of which one element costs them all. */
function uniformsOf(map: ShaderMap, stage: 'vertex' | 'surface', factoryGlsl: string) {
  const shared = map.functions.filter((each) => (stage === 'vertex' ? each.inVertex : each.inSurface));
  const glsl = [map[stage], ...shared.map((each) => each.glsl)].join('\n');
  const words = wordsOf(glsl);
  const given = argumentsOf(map, stage).map(([, type]) => type);
  const declared = declaredTypes('uniform', `${factoryGlsl}\n${glsl}`);
  const values = given.every(isSampler) ? [] : map.parameters.filter(([, type]) => !isSampler(type));
  const fields = map.collections.flatMap(([name, own]) => (words.has(name) ? own : []));
  return {
    textures: [...given, ...declared].filter(isSampler).length,
    vectors: values.length + fields.length + sum(declared.map((type) => (isSampler(type) ? 0 : rowsOf(type)))),
  };
}

function varyingTypes(inputs: ShaderInputs, scene: SceneState, logarithmicDepth: boolean): string[] {
  const { map, factory, flags } = inputs;
  const lit = map.shading !== 'unlit';
  const optional: [present: unknown, ...types: string[]][] = [
    [true, 'vec4'], // the tint
    [lit, 'vec3'], // the position in view
    [lit && (factory.normals || flags.includes('normal')), 'vec3'],
    [lit && flags.includes('tangent'), 'vec3', 'vec3'],
    [flags.includes('instanceColor'), 'vec4'],
    [map.features.includes('anisotropy'), 'vec2'],
    [map.features.includes('transmission'), 'vec3'],
    [hasVolume(inputs), 'vec3'],
    [hasFinish(inputs), 'vec2'],
    [inputs.pass !== 'color', 'vec3'],
    [scene.sunShadows, 'vec4', 'vec3'],
    [scene.fog, 'float'],
    [scene.clippingPlanes, 'vec3'],
    [logarithmicDepth, 'float', 'float'],
  ];
  return [
    ...optional.flatMap(([present, ...types]) => (present ? types : [])),
    ...map.slots.map(() => 'vec2'),
    ...varyingsOf(map).map((name) => VARYINGS[name][0]),
    ...declaredTypes('varying', factory.fragment),
  ];
}

/** By GLSL's rules, two pairs share a row of four, and single values fill the gaps. */
function packedRows(types: string[]): number {
  const widths = types.flatMap((type) => Array(rowsOf(type)).fill(Number(/\d$/.exec(type) ?? 1)) as number[]);
  const rows = sum(widths.map((width) => (width > 2 ? 1 : width === 2 ? 0.5 : 0)));
  return Math.ceil(Math.max(rows, sum(widths) / 4));
}

/** The type of each variable that is declared and also used, once for each element of an array. */
function declaredTypes(qualifier: 'uniform' | 'varying', source: string): string[] {
  const glsl = withoutComments(source);
  const used = wordsOf(glsl.replace(DECLARATION, ''));
  return [...glsl.matchAll(DECLARATION)].flatMap(([, given, type, names]) =>
    names.split(',').flatMap((declarator) => {
      const [, name, length = 1] = /(\w+)\s*(?:\[\s*(\d{1,4})\s*\])?/.exec(declarator) ?? [];
      return given === qualifier && used.has(name) ? Array(Number(length)).fill(type) : [];
    }),
  );
}

const isSampler = (type: string) => type.includes('sampler');
const rowsOf = (type: string) => Number(/^mat(\d)/.exec(type)?.[1] ?? 1);
const sum = (counts: number[]) => counts.reduce((total, count) => total + count, 0);
