import type { Mesh } from 'three';
import { MESH_PARTICLE, type MeshParticlesDescription } from '../../shared/particles/mesh-particles.js';
import { findModel } from '../assets/drawn-model.js';
import { PLACE_COPY_GLSL } from '../copies/copy-factory.js';
import { OBJECT_TYPES, PartGroups } from '../copies/part-groups.js';
import type { ProxyContext } from '../core/proxy.js';
import type { VertexFactory } from '../materials/index.js';
import { BatchProxy } from './batch-proxy.js';
import { POINT_GLSL } from './point-glsl.js';

export const MESH_PARTICLE_FACTORY: VertexFactory = {
  name: 'mesh',
  vertex: /* glsl */ `
${POINT_GLSL}${PLACE_COPY_GLSL}
vec4 fetchQuaternion(int record, int word) {
  uvec2 words = fetchWords(record, word);
  return vec4(unpackSnorm2x16(words.x), unpackSnorm2x16(words.y));
}

vec4 fetchHalves(int record, int word) {
  uvec2 words = fetchWords(record, word);
  return vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y));
}

void fetchVertex(inout Vertex vertex) {
  int record = drawnCopy();
  Point point = fetchPoint(record);
  vec4 to = fetchQuaternion(record, ${MESH_PARTICLE.orientation});
  vec4 from = fetchQuaternion(record, ${MESH_PARTICLE.previousOrientation});
  vec4 turn = normalize(mix(dot(from, to) < 0.0 ? -from : from, to, blend) + vec4(0, 0, 0, 1e-9));
  vec4 scale = fetchHalves(record, ${MESH_PARTICLE.scale});
  placeCopy(vertex, Copy(vec3(0), turn, scale.xyz * point.size, point.color));
  // The emitter's own turn, between the two halves of the mirror that placeCopy has applied.
  mat3 mirror = mat3(winding, 0, 0, 0, 1, 0, 0, 0, 1);
  mat3 frame = mirror * mat3(point.frame.matrix) * mirror / max(point.frame.scale, 1e-18);
  vertex.position = frame * vertex.position + mirror * point.position;
  vertex.normal = frame * vertex.normal;
  vertex.tangent.xyz = frame * vertex.tangent.xyz;
  vertex.dynamic = fetchHalves(record, ${MESH_PARTICLE.dynamic});
  vertex.random = scale.w;
}`,
};

/** One instanced draw for each group of a model's parts. */
export class MeshParticlesProxy extends BatchProxy {
  private readonly parts: PartGroups;

  constructor(context: ProxyContext, description: MeshParticlesDescription) {
    super(context, description.recordWords);
    this.parts = new PartGroups(findModel(context, description.model));
    for (const { lod, mode, geometry, mirrored, material, matrices, firstPlacement } of this.parts.groups) {
      if (lod > 0) continue;
      const object = new (OBJECT_TYPES[mode] as typeof Mesh)(geometry);
      object.scale.x = mirrored ? -1 : 1;
      object.receiveShadow = description.receiveShadow;
      this.addDraw(object, {
        material: description.materials[material],
        castShadow: description.castShadow,
        factory: MESH_PARTICLE_FACTORY,
        uniforms: {
          placements: { value: this.parts.placements },
          firstPlacement: { value: firstPlacement },
          placementCount: { value: matrices.length },
          winding: { value: object.scale.x },
        },
      });
    }
  }

  override dispose(): void {
    super.dispose();
    this.parts.dispose();
  }

  protected setCount(count: number): void {
    for (const { geometry, matrices } of this.parts.groups) geometry.instanceCount = count * matrices.length;
  }
}
