import { GltfBuilder } from '../assets/gltf-builder.js';

const light = (index) => ({ KHR_lights_punctual: { light: index } });
const turn = (x, y, z) => [x, y, z, Math.sqrt(1 - x * x - y * y - z * z)];
const paint = (name, color, extras) => ({
  name,
  extras,
  pbrMetallicRoughness: { baseColorFactor: [...color, 1], metallicFactor: 0 },
});

/**
 * A level with lights, cameras, extras, variants and hidden nodes. Its triangles face +Z: the wall's from x = -2, the
 * door's from 0, and the secret's from 2, a metre wide each.
 */
export function levelGltf() {
  const builder = new GltfBuilder();
  const mesh = (mappings, extra) =>
    builder.mesh({ material: 0, extensions: mappings && { KHR_materials_variants: { mappings } } }, extra);
  const doorMappings = [
    { material: 1, variants: [0] },
    { material: 2, variants: [1] },
  ];
  const door = builder.node({
    name: 'Door',
    mesh: mesh(doorMappings, { extras: { sound: 'creak', locked: false } }),
    extras: { locked: true, keys: ['brass'] },
    children: [builder.node({ name: 'Porch lamp', translation: [0.3, 0.3, 1], extensions: light(0) })],
  });
  const secret = builder.node({
    name: 'Secret',
    mesh: mesh(),
    translation: [2, 0, 0],
    extensions: { KHR_node_visibility: { visible: false } },
    children: [builder.node({ name: 'Glow', translation: [0, 0, 1], extensions: light(0) })],
  });
  const wall = builder.node({ name: 'Wall', mesh: mesh([{ material: 2, variants: [1] }]), translation: [-2, 0, 0] });
  builder.root({ name: 'Room', children: [door, secret, wall] });
  const rigged = [
    builder.node({ translation: [-1, 0.2, 1.5], rotation: turn(0.1, 0.1, 0), extensions: light(1) }),
    builder.node({ name: 'Sun', rotation: turn(-0.2, 0.1, 0.1), extensions: light(2), extras: { mood: 'dusk' } }),
    builder.node({ name: 'Intro', camera: 0, translation: [0, 0.2, 2], rotation: turn(0, -0.05, 0.1) }),
    builder.node({ name: 'Map', camera: 1, translation: [0, 0, 3] }),
  ];
  const rig = builder.root({ name: 'Rig', scale: [2, 2, 2], rotation: turn(0, 0.05, 0), children: rigged });
  const elsewhere = builder.node({ name: 'Elsewhere', camera: 0, extensions: light(0) });
  builder.json.scenes[0].extras = { music: 'calm' };
  builder.json.scenes.push({ nodes: [elsewhere] });

  const visibility = (node) => `/nodes/${node}/extensions/KHR_node_visibility/visible`;
  const clip = (name, tracks) => ({
    name,
    extras: { from: name },
    samplers: tracks.map(([, times, values, size]) => ({
      input: builder.accessor(times, 1),
      output: builder.accessor(size ? values : new Uint8Array(values), size ?? 1),
      interpolation: size ? 'LINEAR' : 'STEP',
    })),
    channels: tracks.map(([pointer], sampler) => ({
      sampler,
      target: { path: 'pointer', extensions: { KHR_animation_pointer: { pointer } } },
    })),
  });
  return builder.with({
    extras: { author: 'nobody', music: 'none' },
    extensionsUsed: ['KHR_lights_punctual'],
    extensionsRequired: ['KHR_materials_variants', 'KHR_node_visibility'],
    materials: [
      paint('Plaster', [0.8, 0.8, 0.8], { step: 'stone' }),
      paint('Red', [1, 0, 0]),
      paint('Blue', [0, 0, 1]),
    ],
    cameras: [
      { type: 'perspective', perspective: { yfov: 0.8, znear: 3000, aspectRatio: 1 }, extras: { shake: 2 } },
      { type: 'orthographic', orthographic: { xmag: 3, ymag: 3, znear: 0.01, zfar: 0.05 } },
    ],
    animations: [
      clip('Reveal', [
        [visibility(secret), [0, 1, 2], [0, 255, 0]],
        [visibility(door), [0, 0.5, 3], [1, 0, 0]],
      ]),
      clip('Pan', [[`/nodes/${rig}/translation`, [0, 2], [0, 0, 0, 4, 0, 0], 3]]),
    ],
    extensions: {
      KHR_materials_variants: { variants: [{ name: 'Fire' }, { name: 'Ice' }] },
      KHR_lights_punctual: {
        lights: [
          { type: 'point', color: [1, 0.5, 0.2], intensity: 2, range: 6, extras: { flicker: 0.2 } },
          { type: 'spot', name: 'Beam', intensity: 30, spot: { innerConeAngle: 0.1, outerConeAngle: 0.3 } },
          { type: 'directional', color: [0.2, 0.4, 1], intensity: 0.5 },
        ],
      },
    },
  });
}
