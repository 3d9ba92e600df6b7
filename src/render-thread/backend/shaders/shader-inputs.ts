import type { Pass, ShaderMap } from '../../../shared/materials/shader-map.js';
import type { FactorySource, GeometryFlag } from '../../../shared/materials/variant.js';

export interface ShaderInputs {
  map: ShaderMap;
  factory: Required<FactorySource>;
  pass: Pass;
  flags: readonly GeometryFlag[];
}

/** The pieces of GLSL that are not ours. The compiler numbers each by its place here plus 1, and its lines from 1. */
export function partsOf({ map, factory }: ShaderInputs): [title: string, glsl: string][] {
  return [
    ['its vertex hook', map.vertex],
    ['its surface hook', map.surface],
    [`the vertex code of factory "${factory.name}"`, factory.vertex],
    [`the fragment code of factory "${factory.name}"`, factory.fragment],
    ...map.functions.map(({ name, glsl }): [string, string] => [`shader function ${name}`, glsl]),
  ];
}

/** One of those pieces, with its numbering. */
export function numberedPart(inputs: ShaderInputs, index: number): string {
  return `#line 1 ${index + 1}\n${partsOf(inputs)[index][1]}`;
}

/** Whether the factory scales the material's roughness and metalness. */
export function hasFinish({ map, factory, pass }: ShaderInputs): boolean {
  return pass === 'color' && map.shading !== 'unlit' && factory.vertex.includes('vertex.finish');
}
