import { contentId } from '../../shared/materials/content-id.js';
import type { MaterialDescription } from '../../shared/materials/messages.js';
import type { BaseProperties, Pass } from '../../shared/materials/shader-map.js';
import type { FactorySource } from '../../shared/materials/variant.js';

/**
 * A way of feeding vertices. It is plain data, so a stored list can carry it, and its GLSL must be harmless when every
 * uniform and attribute is zero: that is how it is warmed.
 *
 * @example
 * const LIFTED: VertexFactory = {
 *   name: 'lifted',
 *   vertex: 'uniform float lift; void fetchVertex(inout Vertex vertex) { vertex.position.y += lift; }',
 *   shouldCache: (material, pass) => pass === 'color',
 * };
 */
export interface VertexFactory extends FactorySource {
  /** Whether a material can be drawn this way in a pass. Nothing is compiled where it says no. */
  shouldCache?(material: Readonly<BaseProperties>, pass: Pass): boolean;
}

/** A factory as shaders know it. */
export interface FactoryCode {
  id: string;
  source: Required<FactorySource>;
  /** The type of each per-object uniform. */
  uniforms: Map<string, string>;
}

const UNIFORM = /\buniform\s+(?:(?:high|medium|low)p\s+)?(\w+)\s+([^;]+);/g;
const codes = new WeakMap<FactorySource, FactoryCode>();

export function codeOf(factory: FactorySource): FactoryCode {
  let code = codes.get(factory);
  if (code) return code;
  const { name, vertex, fragment = '', normals = false, projects = false } = factory;
  const source = { name, vertex, fragment, normals, projects };
  code = { id: contentId(source), source, uniforms: new Map() };
  for (const [, type, names] of `${vertex}\n${fragment}`.matchAll(UNIFORM)) {
    for (const declarator of names.split(',')) code.uniforms.set(declarator.replace(/\[.*/s, '').trim(), type);
  }
  codes.set(factory, code);
  return code;
}

export function shouldCache(factory: VertexFactory, material: BaseProperties, pass: Pass): boolean {
  // Light that is added to the picture blocks none.
  if (pass !== 'color' && material.blend === 'additive') return false;
  return factory.shouldCache?.(material, pass) ?? true;
}

/** Whether a material and a factory both agree to be drawn together. */
export function allows(
  { factories }: Pick<MaterialDescription, 'factories'>,
  factory: VertexFactory,
  material: BaseProperties,
): boolean {
  return (factories?.includes(factory.name) ?? true) && shouldCache(factory, material, 'color');
}
