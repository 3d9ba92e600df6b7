// The GLSL that a map adds to that of a plain material.
import { declare, surfaceHook, VARYINGS, varyingsOf, vertexHook } from './hook-source.js';
import type { ShaderInputs } from './shader-inputs.js';
import type { MapSource } from './shader-source.js';

/**
 * A volume's thickness is in the geometry's own space, and three scales it by the object's matrix alone. A step along
 * each axis, put through the factory, measures the rest. It is as long as the model is large, to stay above rounding.
 */
const MEASURE_SCALE = /* glsl */ `
float tlStep = max(length(tlUnplaced.position), 1.0);
for (int axis = 0; axis < 3; axis++) {
  Vertex stepped = tlUnplaced;
  stepped.position[axis] += tlStep;
  fetchVertex(stepped);
  tlScale[axis] = length(mat3(tlModel) * (stepped.position - tlVertex.position)) / tlStep;
}
// Last, so that the factory's varyings are those of the real vertex.
fetchVertex(tlUnplaced);`;

/** three's own code takes the scale from this matrix, and nothing else. */
const SCALE_THICKNESS =
  '#define modelMatrix mat4(tlScale.x, 0, 0, 0, 0, tlScale.y, 0, 0, 0, 0, tlScale.z, 0, 0, 0, 0, 1)';

/** It is read through three's roughness map, and after a mesh's own roughness is known. */
const APPLY_GLOSSINESS = 'roughnessFactor = 1.0 - (1.0 - roughnessFactor) * texture(roughnessMap, vRoughnessMapUv).a;';

/** `common` is declared in both stages, before the map's own code. */
export function mapSourceOf(inputs: ShaderInputs, common: string): MapSource {
  const { map } = inputs;
  const volume = hasVolume(inputs);
  const glossy = map.slots.some(([slot]) => slot === 'glossinessMap');
  const instancing = inputs.flags.includes('instanceMatrix') ? ' * instanceMatrix' : '';
  const shared = common + (volume ? 'varying vec3 tlScale;' : '');
  return {
    vertexDeclarations: `${shared}\n${declare(inputs, 'vertex')}`,
    fragmentDeclarations: `${shared}\n${declare(inputs, 'surface')}`,
    vertex: `mat4 tlModel = modelMatrix${instancing}, tlModelView = modelViewMatrix${instancing};
      ${volume ? MEASURE_SCALE : ''}${map.vertex && vertexHook(inputs)}`,
    varyings: varyingsOf(map)
      .map((name) => `tl_${name} = ${VARYINGS[name][1]};`)
      .join('\n'),
    surface: (glossy ? APPLY_GLOSSINESS : '') + (map.surface && surfaceHook(map)),
    chunks: {
      ...(glossy && { roughnessmap_fragment: 'float roughnessFactor = roughness;' }),
      ...(volume && { transmission_fragment: `${SCALE_THICKNESS}\n$&\n#undef modelMatrix` }),
    },
  };
}

/** Geometry with no positions, such as a sprite's, has no space of its own to scale. */
export function hasVolume({ map, flags }: ShaderInputs): boolean {
  return map.features.includes('transmission') && flags.includes('position');
}
