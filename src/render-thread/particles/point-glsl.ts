import { PACKING_GLSL } from '../../shared/packing.js';
import { EMITTER_INDEX_MASK, POINT } from '../../shared/particles/emitter-batch.js';
import { RANDOM_GLSL } from '../materials/random-glsl.js';
import { EMITTER_FRAMES_GLSL } from './emitter-frames.js';
import { HEAP_RECORDS_GLSL } from './record-source.js';

/** `POINT_GLSL` for the `glsl` of any `RecordSource`. */
export const pointGlsl = (records = HEAP_RECORDS_GLSL) => /* glsl */ `
${PACKING_GLSL}${EMITTER_FRAMES_GLSL}${records}
uniform float blend;

struct Point { vec3 position; vec3 moved; vec4 color; float size; uint spare; uint emitter; EmitterFrame frame; };

// Two words of a record, or zeros past its end.
uvec2 fetchWords(int record, int word) {
  uvec4 part = fetchRecord(record, word >> 2);
  return (word & 2) == 0 ? part.xy : part.zw;
}

Point fetchPoint(int record) {
  uvec4 place = fetchRecord(record, ${POINT.position / 4});
  uvec2 color = fetchWords(record, ${POINT.color});
  uvec2 displacement = fetchWords(record, ${POINT.displacement});
  uint emitter = place.w & ${EMITTER_INDEX_MASK}u;
  EmitterFrame frame = fetchFrame(emitter);
  vec3 moved = mat3(frame.matrix) * vec3(unpackCoarse(displacement.x), unpackCoarse(displacement.y).y);
  return Point(
    frame.matrix * vec4(uintBitsToFloat(place.xyz), 1.0) - moved * (1.0 - blend),
    moved,
    clamp(vec4(unpackCoarse(color.x), unpackCoarse(color.y)), vec4(0), vec4(vec3(65504), 1)),
    max(uintBitsToFloat(place.w - emitter), 0.0) * frame.scale,
    displacement.y & 0xffffu,
    emitter,
    frame);
}

vec3 unitOr(vec3 vector, vec3 fallback) { return dot(vector, vector) > 1e-16 ? normalize(vector) : fallback; }

// The camera's axes in the mesh's space, which a host may have scaled.
mat3 viewAxes() { return transpose(mat3(modelViewMatrix)) / length(modelViewMatrix[0].xyz); }

vec3 toEyeFrom(vec3 position) {
  mat3 view = viewAxes();
  bool parallel = projectionMatrix[3][3] == 1.0;
  return parallel ? view[2] : unitOr(view * -(modelViewMatrix * vec4(position, 1.0)).xyz, view[2]);
}

${RANDOM_GLSL}
`;

/** Declares `fetchWords`, and `fetchPoint`, which blends the head of a batch's record and puts it in the mesh's space. */
export const POINT_GLSL = /* @__PURE__ */ pointGlsl();
