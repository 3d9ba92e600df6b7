// Declares and calls the GLSL that a material brings.
import { type Declaration, QUALITIES, type ShaderMap, wordsOf } from '../../../shared/materials/shader-map.js';
import { numberedPart, type ShaderInputs } from './shader-inputs.js';

type HookStage = 'vertex' | 'surface';

/** A varying for each input of the surface hook: its type and its value. */
export const VARYINGS = {
  uv: ['vec2', 'tlVertex.uv'],
  worldPosition: ['vec3', '(tlModel * vec4(position, 1.0)).xyz'],
  // From view space, whose numbers are small however far from the origin the camera is.
  viewDirection: ['vec3', '-(tlModelView * vec4(position, 1.0)).xyz * mat3(viewMatrix)'],
  normal: ['vec3', 'tlWorldNormal(tlModel, normal)'],
  vertexColor: ['vec4', 'tlVertex.color'],
  particleColor: ['vec4', 'tlVertex.particleColor'],
  dynamic: ['vec4', 'tlVertex.dynamic'],
  random: ['float', 'tlVertex.random'],
} as const;

/** The material's uniforms and varyings, then the factory, the shared functions and the hook. */
export function declare(inputs: ShaderInputs, stage: HookStage): string {
  const { map } = inputs;
  const part = (index: number) => numberedPart(inputs, index);
  const hookPart = stage === 'vertex' ? 0 : 1;
  const floats = map.parameters.filter(([, type]) => type !== 'sampler2D');
  const macros = [
    ...map.defines,
    ...QUALITIES.map((level, index) => [`QUALITY_${level.toUpperCase()}`, index]),
    ...map.collections.map(([name, fields]) => [name, `tlCollection_${name}(${unpack(`tlShared_${name}`, fields)})`]),
  ];
  const self = stage === 'vertex' ? 'inout Vertex vertex' : 'inout Surface surface';
  // Parameters are arguments, so that none can clash with a name of three's.
  const signature = [self, ...argumentsOf(map, stage).map(([name, type]) => `${type} ${name}`)].join(', ');
  return [
    'vec3 tlWorldNormal(mat4 model, vec3 normal) { return normalize(normal * inverse(mat3(model))); }',
    floats.length > 0 && `uniform vec4 tlValues[${floats.length}];`,
    ...map.parameters.map(([name, type]) => type === 'sampler2D' && `uniform sampler2D tlTexture_${name};`),
    ...map.collections.map(
      ([name, fields]) =>
        `struct tlCollection_${name} { ${fields.map(([field, type]) => `${type} ${field};`).join(' ')} };
        uniform vec4 tlShared_${name}[${fields.length}];`,
    ),
    ...varyingsOf(map).map((name) => `varying ${VARYINGS[name][0]} tl_${name};`),
    part(hookPart + 2),
    ...macros.map(([name, value]) => `#define ${name} ${value}`),
    ...map.functions.map(
      (shared, index) => (stage === 'vertex' ? shared.inVertex : shared.inSurface) && part(index + 4),
    ),
    map[stage] && `#line 1 ${hookPart + 1}\nvoid tlHook(${signature}) {\n${part(hookPart)}\n}`,
    ...macros.map(([name]) => `#undef ${name}`),
  ]
    .filter(Boolean)
    .join('\n');
}

function callHook(map: ShaderMap, stage: HookStage): string {
  const floats = map.parameters.filter(([, type]) => type !== 'sampler2D');
  const values = unpack('tlValues', floats);
  const given = argumentsOf(map, stage).map((entry) => values[floats.indexOf(entry)] ?? `tlTexture_${entry[0]}`);
  return `tlHook(${[stage === 'vertex' ? 'tlVertex' : 'tlSurface', ...given].join(', ')});`;
}

/** Only what the hook mentions is interpolated. A lit surface has three's own normal. */
export function varyingsOf(map: ShaderMap): (keyof typeof VARYINGS)[] {
  const words = surfaceWords(map);
  if (map.shading !== 'unlit') words.delete('normal');
  const names = Object.keys(VARYINGS) as (keyof typeof VARYINGS)[];
  return names.filter((name) => words.has(name));
}

function surfaceWords(map: ShaderMap): Set<string> {
  return wordsOf([map.surface, ...map.functions.map(({ glsl, inSurface }) => (inSurface ? glsl : ''))].join('\n'));
}

function unpack(array: string, fields: Declaration[]): string[] {
  return fields.map(([, type], index) => `${type}(${array}[${index}])`);
}

export function argumentsOf(map: ShaderMap, stage: HookStage): Declaration[] {
  const words = wordsOf(map[stage]);
  return map.parameters.filter(([name]) => words.has(name));
}

/** It sees the geometry's own position and normal, so that it means the same under every factory. */
export function vertexHook({ map, flags }: ShaderInputs): string {
  return /* glsl */ `
vec3 tlPlaced = tlVertex.position, tlPlacedNormal = tlVertex.normal;
tlVertex.worldPosition = (tlModel * vec4(tlPlaced, 1.0)).xyz;
tlVertex.worldNormal = tlWorldNormal(tlModel, tlPlacedNormal);
${flags.includes('position') ? 'tlVertex.position = position;' : ''}
${flags.includes('normal') ? 'tlVertex.normal = normal;' : ''}
${callHook(map, 'vertex')}
tlVertex.position = tlPlaced + inverse(mat3(tlModel)) * tlVertex.offset;
tlVertex.normal = tlPlacedNormal;`;
}

export function surfaceHook(map: ShaderMap): string {
  const lit = map.shading !== 'unlit';
  const varyings = varyingsOf(map);
  const normal = lit && surfaceWords(map).has('normal');
  const toEye = 'isOrthographic ? transpose(mat3(viewMatrix))[2] : normalize(tl_viewDirection)';
  return [
    'Surface tlSurface;',
    'tlSurface.color = diffuseColor.rgb; tlSurface.opacity = diffuseColor.a;',
    `tlSurface.emissive = ${lit ? 'totalEmissiveRadiance' : 'vec3(0.0)'};`,
    `tlSurface.roughness = ${lit ? 'roughnessFactor' : '1.0'}; tlSurface.metalness = ${lit ? 'metalnessFactor' : '0.0'};`,
    ...varyings.map((name) => `tlSurface.${name} = tl_${name};`),
    varyings.includes('viewDirection') && `tlSurface.viewDirection = ${toEye};`,
    varyings.includes('normal') && 'tlSurface.normal = normalize(gl_FrontFacing ? tl_normal : -tl_normal);',
    normal && 'tlSurface.normal = normal * mat3(viewMatrix);',
    callHook(map, 'surface'),
    `diffuseColor = vec4(tlSurface.color${lit ? '' : ' + tlSurface.emissive'}, tlSurface.opacity);`,
    lit && 'totalEmissiveRadiance = tlSurface.emissive;',
    lit && 'roughnessFactor = tlSurface.roughness; metalnessFactor = tlSurface.metalness;',
    normal && 'normal = normalize(mat3(viewMatrix) * tlSurface.normal);',
  ]
    .filter(Boolean)
    .join('\n');
}
