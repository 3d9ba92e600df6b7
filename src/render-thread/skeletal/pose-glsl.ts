import { RECORD_TEXTURE_GLSL } from '../backend/record-texture.js';

/**
 * What crowds and single characters share. A shader adds up frames with `addFrame`, by weights that sum to 1, then
 * calls `applyPose`, places the vertex and calls `finishVertex`. Offsets count texels of `frames`.
 */
export const POSE_GLSL = /* glsl */ `
${RECORD_TEXTURE_GLSL}
attribute vec4 skinIndex;
attribute vec4 skinWeight;
uniform highp sampler2D frames;
uniform highp sampler2D morphs;
uniform int frameTexels;
uniform int partMatrices;
uniform int partWeights;
uniform int partCopies;
uniform int morphCount;
uniform int morphTexels;
uniform bool partSkinned;
uniform bool partMirrored;

struct Pose { mat3x4 rows; vec3 push; vec3 bend; };
const Pose NO_POSE = Pose(mat3x4(0.0), vec3(0.0), vec3(0.0));

vec4 frameTexel(int texel) { return texelFetch(frames, texelOf(texel), 0); }
mat3x4 matrixAt(int texel) { return mat3x4(frameTexel(texel), frameTexel(texel + 1), frameTexel(texel + 2)); }

void addFrame(inout Pose pose, int frame, float share) {
  if (share <= 0.0) return;
  int start = frame * frameTexels;
  ivec4 joints = partSkinned ? ivec4(skinIndex) : ivec4(gl_InstanceID % max(partCopies, 1));
  vec4 weights = partSkinned ? skinWeight * share : vec4(share, 0.0, 0.0, 0.0);
  for (int index = 0; index < 4; index++) {
    if (weights[index] != 0.0) pose.rows += matrixAt(start + partMatrices + joints[index] * 3) * weights[index];
  }
  for (int index = 0; index < morphCount; index++) {
    float weight = frameTexel(start + partWeights + (index >> 2))[index & 3] * share;
    if (weight == 0.0) continue;
    int texel = (gl_VertexID * morphCount + index) * morphTexels;
    pose.push += texelFetch(morphs, texelOf(texel), 0).xyz * weight;
    if (morphTexels > 1) pose.bend += texelFetch(morphs, texelOf(texel + 1), 0).xyz * weight;
  }
}

void transformVertex(inout Vertex vertex, mat3x4 rows) {
  vec3 x = rows[0].xyz, y = rows[1].xyz, z = rows[2].xyz;
  // The cofactors turn a normal as the inverse transpose does, with no division.
  mat3 cofactors = mat3(cross(y, z), cross(z, x), cross(x, y));
  vertex.position = vec4(vertex.position, 1.0) * rows;
  vertex.normal = normalize(vertex.normal * cofactors) * (dot(x, cofactors[0]) < 0.0 ? -1.0 : 1.0);
  vertex.tangent.xyz = vec4(vertex.tangent.xyz, 0.0) * rows;
}

void applyPose(inout Vertex vertex, Pose pose) {
  vertex.position += pose.push;
  vertex.normal += pose.bend;
  transformVertex(vertex, pose.rows);
}

// A mirrored part's mesh is mirrored too, so that three culls its other faces. This undoes that.
void finishVertex(inout Vertex vertex) {
  if (!partMirrored) return;
  vertex.position.x *= -1.0;
  vertex.normal.x *= -1.0;
  vertex.tangent.x *= -1.0;
}
`;
