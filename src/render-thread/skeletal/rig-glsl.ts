const ADD_MORPHS = /* glsl */ `
uniform highp sampler2D morphs;
uniform int partWeights;
uniform int morphCount;
uniform int morphTexels;

void addMorphs(int start, float share) {
  for (int index = 0; index < morphCount; index++) {
    float weight = frameTexel(start + partWeights + (index >> 2))[index & 3] * share;
    if (weight == 0.0) continue;
    int texel = (gl_VertexID * morphCount + index) * morphTexels;
    pose.positionOffset += texelFetch(morphs, texelOf(texel), 0).xyz * weight;
    if (morphTexels > 1) pose.normalOffset += texelFetch(morphs, texelOf(texel + 1), 0).xyz * weight;
  }
}
`;

/**
 * The `poseVertex` of crowds and single characters, with or without morph targets. `fetchCopy` first sets `pose` to
 * `NO_POSE`, and adds up frames with `addFrame`, by weights that sum to 1. Offsets count texels of `frames`. The factory
 * must set `projects`.
 */
export const rigGlsl = (morphs: boolean) => /* glsl */ `
attribute vec4 skinIndex;
attribute vec4 skinWeight;
uniform highp sampler2D frames;
uniform int frameTexels;
uniform int partMatrices;
uniform bool partSkinned;
// 1 or -1 where poses wind both ways, and so each way has a draw. Otherwise 0.
uniform float keptWinding;

struct Pose { mat3x4 rows; vec3 positionOffset; vec3 normalOffset; };
const Pose NO_POSE = Pose(mat3x4(0.0), vec3(0.0), vec3(0.0));
Pose pose;
bool isDropped;

int drawnPart();
vec4 frameTexel(int texel) { return texelFetch(frames, texelOf(texel), 0); }
mat3x4 matrixAt(int texel) { return mat3x4(frameTexel(texel), frameTexel(texel + 1), frameTexel(texel + 2)); }
${morphs ? ADD_MORPHS : ''}
void addFrame(int frame, float share) {
  int start = frame * frameTexels;
  ivec4 texels = start + partMatrices + 3 * (partSkinned ? ivec4(skinIndex) : ivec4(drawnPart()));
  vec4 weights = partSkinned ? skinWeight * share : vec4(share, 0.0, 0.0, 0.0);
  // Unused influences come last. A compiler may run both sides of a branch, but it does leave a loop.
  do {
    pose.rows += matrixAt(texels.x) * weights.x;
    texels = texels.yzww;
    weights = vec4(weights.yzw, 0.0);
  } while (weights.x > 0.0);
  ${morphs ? 'addMorphs(start, share);' : ''}
}

mat4x3 poseVertex(inout Vertex vertex, int part) {
  vertex.position += pose.positionOffset;
  vertex.normal += pose.normalOffset;
  isDropped = keptWinding * determinant(mat3(pose.rows)) < 0.0;
  return transpose(pose.rows);
}

// A triangle with a corner at 0, 0, 0, 0 has no area.
vec4 projectVertex(vec4 viewPosition) { return isDropped ? vec4(0.0) : gl_Position; }
`;
