import type { PosedBatchDescription } from '../../shared/skeletal/skeletal-mesh.js';
import { type CopyFactory, createCopyFactory } from '../copies/copy-factory.js';
import { RANDOM_GLSL } from '../materials/random-glsl.js';
import { PAINT_GLSL } from '../paint/paint-uniforms.js';
import { MESH_TEXELS } from './pose-table.js';
import { rigGlsl } from './rig-glsl.js';

const texel = (field: number) => `texelFetch(posedMeshes, texelOf(first + ${field / 4}), 0)`;

const FETCH = /* glsl */ `${PAINT_GLSL}${RANDOM_GLSL}
uniform highp sampler2D posedMeshes;

Copy fetchCopy(int index, inout Vertex vertex) {
  int first = index * ${MESH_TEXELS.stride / 4};
  vec4 placed = ${texel(MESH_TEXELS.position)};
  pose = NO_POSE;
  addFrame(index, 1.0);
  vertex.random = randomOf(uint(placed.w));
  applyPaint(vertex);
  return Copy(placed.xyz, ${texel(MESH_TEXELS.quaternion)}, ${texel(MESH_TEXELS.scale)}.xyz, ${texel(MESH_TEXELS.color)});
}`;

const factories = new Map<string, CopyFactory>();

/** Draws meshes from a `PoseTable`. To materials, a static mesh whose nodes have changed is still a `mesh`. */
export function posedFactory(name: PosedBatchDescription['factory'], morphs: boolean): CopyFactory {
  const key = `${name} ${morphs}`;
  const factory =
    factories.get(key) ??
    createCopyFactory({ name, pose: rigGlsl(morphs), projects: true, centred: true, fetch: FETCH });
  factories.set(key, factory);
  return factory;
}
