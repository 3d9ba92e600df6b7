import { DoubleSide, FrontSide, Mesh, MeshStandardMaterial, Group as PlainGroup } from 'three';
import {
  ATTRIBUTES,
  boxModel,
  burst,
  defineMaterial,
  emitter,
  Group,
  InstanceBatch,
  initial,
  lodModel,
  meshes,
  ParticleSystem,
  SkeletalMesh,
  StaticMesh,
  skeletalMeshes,
} from 'twinloop/game';
import { expect, test, vi } from 'vitest';
import { MeshParticlesProxy } from '../../../src/render-thread/particles/mesh-particles-proxy.js';
import { perParticle } from '../../game-thread/skeletal/support.js';
import { TwinScene } from '../meshes/twin-scene.js';
import { createBox, createBoxFile } from './box-file.js';

const ONE = [1, 1, 1];
const ZERO = [0, 0, 0];
const FLIP = [-1, 1, 1];
const RED = [1, 0, 0];
const BLUE = [0, 0, 1];
const MAP_POINT = [4_000_000.3, 100, 5_000_000.1];
const PAIR = [{ position: [-0.8, 0.6, 0] }, { position: [0.7, -0.6, 0.3], scale: [1.5, 1, 2] }];

function placed(component, { position = ZERO, scale = ONE }) {
  component.position.set(...position);
  component.scale.set(...scale);
  return component;
}

function asParticles(renderer, copies) {
  const column = (name, fallback) =>
    [0, 1, 2].map((axis) => perParticle(copies.map((copy) => (copy[name] ?? fallback)[axis])));
  const init = [initial(ATTRIBUTES.position, column('position', ZERO))];
  if (copies.some(({ scale }) => scale)) init.push(initial(ATTRIBUTES.scale, column('scale', ONE)));
  const { length } = copies;
  return [
    new ParticleSystem([
      emitter({ capacity: length, space: 'local', spawn: [burst(length)], init, render: [renderer] }),
    ]),
  ];
}

/** Each returns the components that show `copies` of a model. */
const WAYS = {
  'static meshes': (model, copies, options) => copies.map((copy) => placed(new StaticMesh(model, options), copy)),
  instances(model, copies, options) {
    const batch = new InstanceBatch(model, options);
    const positions = copies.flatMap(({ position = ZERO }) => position);
    batch.addInstances({ positions, scales: copies.flatMap(({ scale = ONE }) => scale) });
    return [batch];
  },
  'mesh particles': (model, copies, options) => asParticles(meshes({ model, ...options }), copies),
  'skeletal meshes': (model, copies, options) =>
    copies.map((copy) => {
      const mesh = placed(new SkeletalMesh(model, options), copy);
      return model.clips.length > 0 ? mesh.play(0) : mesh;
    }),
  crowds: (model, copies, options) => asParticles(skeletalMeshes({ meshes: [model], ...options }), copies),
};
const ANIMATED = ['skeletal meshes', 'crowds'];

const LAYERS = [2, 0, 3, 1].map((layer) => ({ position: [layer * 0.2 - 0.3, layer * 0.1, layer - 2] }));
const PANES = [
  { color: RED, position: [0, 0, 0.3] },
  { color: BLUE, position: [0.1, 0.1, 0] },
  { color: RED, position: [0.2, 0.2, -0.3] },
];

/** `parts` and the rest of a file are as `createBoxFile` takes them. The camera is `from` away from `target`. */
const CASES = {
  'mirrored by a node': { parts: [{ position: [0, 0.3, 0] }, { position: [0, -0.3, 0], scale: FLIP }] },
  'stretched and mirrored by their only node': { parts: [{ position: [0, 0.2, 0], scale: [1.6, -0.6, 3] }] },
  'mirrored by a joint': { skinned: true, parts: [{ scale: FLIP }] },
  'with one joint mirrored': {
    skinned: true,
    parts: [{ position: [0, 0.3, 0] }, { position: [0, -0.3, 0], scale: FLIP }],
  },
  'mirrored by a clip': { parts: [{ position: [0, 0.3, 0] }, { position: [0, -0.3, 0], clip: { scale: FLIP } }] },
  'with one joint mirrored by a clip': {
    skinned: true,
    parts: [{ position: [0, 0.3, 0] }, { position: [0, -0.3, 0], clip: { scale: FLIP } }],
  },
  'mirrored by their own scales': { copies: [...PAIR, { position: [0.8, 0.6, 0], scale: [1, -1.5, 1] }] },
  'all mirrored by their own scales': { copies: PAIR.map((copy) => ({ ...copy, scale: FLIP })) },
  'mirrored by a parent': { parent: { scale: [1, -1, 1] } },
  "mirrored by a host's root": { root: FLIP },
  'mirrored four times': {
    root: FLIP,
    parent: { scale: [1, 1, -1] },
    copies: [{ scale: [2, -2, 2] }],
    parts: [{ scale: FLIP }],
  },
  'blended, copy behind copy': { opacity: 0.7, copies: LAYERS },
  'blended, from behind': { opacity: 0.7, copies: LAYERS, from: [1, 0, -5] },
  'blended, part behind part': { opacity: 0.7, parts: PANES },
  'blended, where a clip puts the last part first': {
    opacity: 0.7,
    parts: [...PANES.slice(0, 2), { color: [0, 1, 0], position: [0, 0, -0.3], clip: { position: [0, 0.2, 0.8] } }],
  },
  'two-sided and blended': {
    opacity: 0.7,
    twoSided: true,
    copies: [...LAYERS, { scale: FLIP, position: [-1, -1, 0] }],
  },
  'far out': { parent: { position: [1e6 + 0.3, -1e6, 7e5] }, target: [1e6, -1e6, 7e5] },
  'with a far node': { parts: [{ position: MAP_POINT }], copies: [{ position: [0.3, 0.2, 0] }], target: MAP_POINT },
  'with a far joint': { skinned: true, parts: [{ position: MAP_POINT }], copies: [{}], target: MAP_POINT },
  'with a far node, moved back': { parts: [{ position: MAP_POINT }], copies: [{ position: [-4e6, -100, -5e6] }] },
  'in the shadow of one that is out of view': {
    castShadow: true,
    copies: [
      { position: [-0.5, 0, -1], scale: [5, 5, 1] },
      { position: [2, 4, 2], scale: FLIP },
    ],
  },
};

function buildPlain({ parts, copies, parent, opacity = 1, twoSided, castShadow }, plays) {
  const side = twoSided ? DoubleSide : FrontSide;
  const blending = { opacity, transparent: opacity < 1, depthWrite: opacity === 1 };
  const material = new MeshStandardMaterial({ vertexColors: true, side, shadowSide: DoubleSide, ...blending });
  const createPart = (part) => {
    const mesh = placed(new Mesh(createBox(part.color), material), { ...part, ...(plays && part.clip) });
    return Object.assign(mesh, { castShadow, receiveShadow: true });
  };
  const createCopy = (copy) => placed(new PlainGroup(), copy).add(...parts.map(createPart));
  return placed(new PlainGroup(), parent).add(...copies.map(createCopy));
}

test.for(Object.keys(WAYS))(
  'draws %s as three.js does: mirrored, blended, two-sided, far and shadowed',
  async (way) => {
    const twin = new TwinScene();
    const { world, sun } = twin;
    sun.castShadow = true;
    sun.shadow.mapSize.set(256, 256);
    sun.shadow.normalBias = 0.1;
    const plays = ANIMATED.includes(way);
    for (const [name, given] of Object.entries(CASES)) {
      const scene = { parts: [{}], copies: PAIR, parent: {}, castShadow: false, ...given };
      if (!plays && scene.parts.some(({ clip }) => clip)) continue;
      const { root = ONE, target = ZERO, from = [0, 0, 3.5], castShadow } = scene;
      const model = await world.loadModel(await createBoxFile(scene));
      const parent = world.add(placed(new Group(), scene.parent));
      for (const component of WAYS[way](model, scene.copies, { castShadow })) parent.add(component);
      twin.plain.clear().add(buildPlain(scene, plays));
      for (const group of [twin.root, twin.plain]) placed(group, { scale: root }).updateMatrixWorld();
      twin.lookFrom(
        from.map((offset, axis) => target[axis] + offset),
        target,
      );
      twin.tick(2);

      const ours = await twin.settle();
      await twin.keep();
      const theirs = twin.drawPlain();
      await twin.keep();
      const { count } = theirs.find();
      expect.soft(count, name).toBeGreaterThan(150);
      expect.soft(ours.differences(theirs), name).toBeLessThanOrEqual(Math.ceil(count / 100));
      if (castShadow) {
        twin.plain.traverse((object) => Object.assign(object, { castShadow: false }));
        expect(twin.drawPlain().differences(theirs), 'the pixels in shadow').toBeGreaterThan(50);
      }
      world.remove(parent);
    }
  },
);

const unlitBox = () => boxModel({ material: defineMaterial({ shading: 'unlit' }) });

/** How many instances each draw of a frame has. Those of shadows come first. */
function countInstances(twin) {
  const draw = vi.spyOn(twin.renderer.getContext(), 'drawElementsInstanced').mockClear();
  twin.frame();
  return draw.mock.calls.map((call) => call[4]);
}

test.for(Object.keys(WAYS))('gives %s their LODs, and culls them for the view and for a shadow apart', async (way) => {
  const twin = new TwinScene();
  twin.sun.castShadow = true;
  twin.sun.shadow.mapSize.set(16, 16);
  const model = lodModel([{ model: unlitBox(), screenSize: 0.1 }, unlitBox()]);
  // Seen by both, twice by the view alone and at the coarse LOD, by the light alone, and by neither.
  const positions = [ZERO, [0, 0, -60], [2, 0, -60], [0, 3.5, 3], [0, 0, 60]];
  const copies = positions.map((position) => ({ position }));
  for (const component of WAYS[way](model, copies, {})) twin.world.add(component);
  twin.tick(2);
  await twin.settle();
  expect(countInstances(twin)).toEqual([2, 1, 2]);
});

test('reads no record of mesh particles that are light and opaque, and have one LOD', async () => {
  const twin = new TwinScene();
  const copies = [ZERO, [1, 0, 0], [0, 0, 60]].map((position) => ({ position }));
  twin.world.add(...WAYS['mesh particles'](unlitBox(), copies, {}));
  const reads = vi.spyOn(MeshParticlesProxy.prototype, 'recordOf');
  twin.tick(2);
  await twin.settle();
  expect([countInstances(twin), reads.mock.calls.length]).toEqual([[3], 0]);
});
