// What glTF calls the parts of a model, for its reader and its writer.

/** The vertex attributes that a model holds as the file does. Colours and skin weights are converted. */
export const FLOAT_SEMANTICS = {
  position: 'POSITION',
  normal: 'NORMAL',
  tangent: 'TANGENT',
  uv: 'TEXCOORD_0',
  uv1: 'TEXCOORD_1',
  uv2: 'TEXCOORD_2',
  uv3: 'TEXCOORD_3',
} as const;

/** By a channel's path: glTF's name for it, and the numbers in one element. */
export const CHANNEL_PATHS = {
  position: ['translation', 3],
  quaternion: ['rotation', 4],
  scale: ['scale', 3],
  weights: ['weights', 1],
  visible: ['extensions/KHR_node_visibility/visible', 1],
} as const;
