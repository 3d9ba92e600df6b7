import { Quaternion, Vector3 } from 'three';
import { GltfBuilder } from '../assets/gltf-builder.js';

export const about = (axis, angle) => new Quaternion().setFromAxisAngle(new Vector3(...axis), angle).toArray();
const [X, Y, Z] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];
const BONES = [
  ['Hips', -1, [0, 1, 0]],
  ['Spine', 0, [0, 0.3, 0]],
  ['LeftArm', 1, [0.2, 0.3, 0]],
  ['LeftForeArm', 2, [0.3, 0, 0]],
  ['LeftHand', 3, [0.25, 0, 0]],
];

/** Each channel is a bone, a path, and keys that are spread evenly over the clip's seconds. In metres, with Y up. */
export const CLIPS = {
  Walk: [
    1,
    ['Hips', 'translation', [0, 1, 0], [0.1, 1.1, 0.4], [0, 1, 1]],
    ['Spine', 'rotation', about(Z, 0), about(Z, 0.4), about(Z, 0)],
  ],
  Run: [0.5, ['Hips', 'translation', [0, 0.9, 0], [0, 0.9, 2]], ['LeftArm', 'rotation', about(Y, -1), about(Y, 1)]],
  Turn: [
    1,
    ['Hips', 'translation', [0, 1, 0], [0.3, 1, 0.7], [1, 1, 1]],
    ['Hips', 'rotation', about(Y, 0), about(Y, Math.PI / 4), about(Y, Math.PI / 2)],
    ['LeftHand', 'translation', [0.25, 0, 0], [0.25, 0, 0]],
    ['Spine', 'scale', [1, 1, 1], [1.2, 1.2, 1.2]],
  ],
  Pose: [0, ['LeftForeArm', 'rotation', about(Z, 1)]],
};

/**
 * One small figure as different exporters write it: with a `prefix` on its bones, in `unit`s to the metre under an
 * armature of some `scale`, with Z up, with longer bones, or with no mesh.
 */
export function createWalker({
  prefix = '',
  unit = 1,
  scale = 1 / unit,
  zUp = false,
  stretch = {},
  mesh = true,
  clips = CLIPS,
  extra = [],
} = {}) {
  const builder = new GltfBuilder();
  const lying = new Quaternion().fromArray(about(X, zUp ? -Math.PI / 2 : 0));
  const convert = (bone, path, key) => {
    const turn = bone === 'Hips' ? lying : new Quaternion();
    if (path === 'rotation') return new Quaternion().fromArray(key).premultiply(turn).toArray();
    return path === 'scale'
      ? key
      : new Vector3(...key)
          .applyQuaternion(turn)
          .multiplyScalar(unit * (stretch[bone] ?? 1))
          .toArray();
  };
  const bones = [...BONES, ...extra];
  const indexOf = (bone) => bones.findIndex(([name]) => name === bone);
  for (const [index, [name, , position]] of bones.entries()) {
    const children = [...bones.keys()].filter((child) => bones[child][1] === index);
    const [translation, rotation] = [convert(name, 'translation', position), convert(name, 'rotation', [0, 0, 0, 1])];
    builder.node({ name: prefix + name, children, translation, rotation, mesh: mesh ? builder.mesh() : undefined });
  }
  builder.root({
    name: 'Armature',
    children: [0],
    scale: [scale, scale, scale],
    rotation: lying.clone().invert().toArray(),
  });
  const animations = Object.entries(clips).map(([name, [seconds, ...channels]]) => ({
    name,
    channels: channels.map(([bone, path], sampler) => ({ sampler, target: { node: indexOf(bone), path } })),
    samplers: channels.map(([bone, path, ...keys]) => ({
      input: builder.accessor(
        keys.map((_, key) => (seconds * key) / Math.max(keys.length - 1, 1)),
        1,
      ),
      output: builder.accessor(
        keys.flatMap((key) => convert(bone, path, key)),
        keys[0].length,
      ),
    })),
  }));
  return builder.with({ animations }).glb();
}

/** Where a node is in its model. */
export const placeOf = (mesh, name) =>
  new Vector3().fromArray(mesh.pose.matrices, mesh.model.nodeIndex(name) * 16 + 12);
