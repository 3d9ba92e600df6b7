import { Vector3 } from 'three';
import {
  addLights,
  attachCamera,
  createWorld,
  exportGlb,
  Group,
  InstanceBatch,
  lodModel,
  SceneCapture,
  SkeletalMesh,
  StaticMesh,
} from 'twinloop/game';
import { describe, expect, test, vi } from 'vitest';
import { useModel } from '../../../src/game-thread/assets/model-resource.js';
import { GltfBuilder } from '../assets/gltf-builder.js';
import { parseWithThree, widestGap } from '../assets/oracle.js';
import { expectRefusal } from '../skeletal/support.js';
import { levelGltf } from './level.js';

const glb = levelGltf().glb();
const MESHES = Object.entries({ StaticMesh, SkeletalMesh });
const namesOf = (list) => list.map(({ name }) => name);

async function create(Mesh = StaticMesh, change = () => {}) {
  const builder = levelGltf();
  change(builder.json, builder);
  const world = createWorld();
  const model = await world.loadModel(builder.glb());
  /** The nodes that rays hit, of the wall, the door and the secret. */
  const hits = () =>
    [-1.8, 0.2, 2.2].flatMap((x) => world.raycast({ origin: [x, 0.2, 5], direction: [0, 0, -1] })?.node ?? []);
  return { world, model, mesh: world.add(new Mesh(model)), hits };
}

async function visitWithThree(test) {
  const { scene } = await parseWithThree(glb);
  const found = [];
  scene.updateMatrixWorld(true);
  scene.traverse((object) => test(object) && found.push(object));
  return found;
}

describe('lights', () => {
  test("are three's in kind, values, place and direction, and leave the mesh in its batch", async () => {
    const { world, mesh } = await create();
    const ours = addLights(mesh);
    const theirs = await visitWithThree(({ isLight }) => isLight);
    expect(namesOf(ours)).toEqual(['Porch lamp', 'Glow', 'Beam', 'Sun']);
    for (const [index, light] of theirs.entries()) {
      const own = ours[index];
      const values = (each) => [each.constructor.name, each.intensity, each.distance, each.angle, each.penumbra];
      expect([...values(own), own.color]).toEqual([...values(light), light.color.toArray()]);
      expect(own.userData).toEqual({ ...light.userData, name: undefined });
      const place = light.getWorldPosition(new Vector3());
      expect(widestGap([...own.getWorldPosition()], [...place])).toBeLessThan(1e-9);
      const aim = light.target?.getWorldPosition(new Vector3()).sub(place).normalize();
      if (aim) expect(widestGap([...own.getWorldDirection()], [...aim])).toBeLessThan(1e-9);
    }
    expect([mesh.changedNodes, world.problems]).toEqual([undefined, []]);
  });

  test('move, hide and leave with their nodes', async () => {
    const { world, mesh } = await create();
    const [porch, glow] = addLights(mesh);
    expect([porch.shown, glow.shown]).toEqual([true, false]);
    mesh.node('Secret').visible = true;
    mesh.node('Door').translateY(2);
    expect([glow.shown, porch.getWorldPosition().y]).toEqual([true, 2.3]);
    world.remove(mesh);
    expect(porch.world).toBeUndefined();
  });

  test('are chosen, dimmed and given shadows by the options', async () => {
    const { mesh } = await create();
    const castShadow = ({ userData }) => userData.mood;
    const lights = addLights(mesh, { filter: ({ type }) => type !== 'point', intensityScale: 0.5, castShadow });
    expect(lights.flatMap((light) => [light.intensity, light.castShadow])).toEqual([15, false, 0.25, true]);
    expectRefusal(() => addLights(mesh.model), /a StaticMesh or a SkeletalMesh/);
    expectRefusal(() => addLights(mesh, { intensity: 2 }), /intensityScale/);
  });

  test('are all left out if one has no slot, and the error counts them', async () => {
    const { mesh } = await create();
    const lights = { directional: 0, point: 2, spot: 1 };
    vi.spyOn(Object.getPrototypeOf(mesh.link), 'renderSettings', 'get').mockReturnValue({ lights });
    expectRefusal(() => addLights(mesh), /lights.directional is 0.*directional: 1, point: 2, spot: 1/, 'LIMIT_REACHED');
    expect(mesh.children.flatMap(({ children }) => children)).toEqual([]);
    expect(addLights(mesh, { filter: ({ type }) => type !== 'directional' })).toHaveLength(3);
    vi.restoreAllMocks();
  });

  test('or cameras that are wrong are reported, and cost only themselves', async () => {
    const { world, model } = await create(StaticMesh, ({ extensions, cameras }) => {
      const { lights } = extensions.KHR_lights_punctual;
      lights.pop();
      lights[1].intensity = -1;
      cameras[0].perspective.yfov = 'wide';
    });
    expect([namesOf(model.lights), namesOf(model.cameras)]).toEqual([['Porch lamp', 'Glow'], ['Map']]);
    expect(world.problems.map(({ message }) => message)).toEqual(
      [/light "Beam": intensity/, /light "Sun": the file has no light 2/, /camera "Intro": yfov/].map((pattern) =>
        expect.stringMatching(pattern),
      ),
    );
  });
});

describe('cameras', () => {
  test("project as three's do, whichever planes the camera had before", async () => {
    const { world, model, mesh } = await create();
    const theirs = await visitWithThree(({ isCamera }) => isCamera);
    expect(namesOf(model.cameras)).toEqual(['Intro', 'Map']);
    const capture = world.add(new SceneCapture({ size: [200, 200] }));
    for (const [index, camera] of theirs.entries()) {
      attachCamera(mesh, index, capture);
      const [ours, point] = [capture.project([1, 0.5, -2]), new Vector3(1, 0.5, -2).project(camera)];
      expect(widestGap([ours.x, ours.y], [100 + point.x * 100, 100 - point.y * 100])).toBeLessThan(1e-6);
      expect([capture.near, capture.far]).toEqual([camera.near, camera.far]);
    }
  });

  test('follow the clips until they are detached, and outlast the mesh', async () => {
    const { world, mesh } = await create(SkeletalMesh);
    const start = attachCamera(mesh, 'Intro').getWorldPosition().x;
    mesh.play('Pan').seek(1);
    expect(world.camera.getWorldPosition().x).toBeCloseTo(start + 2);
    world.remove(mesh);
    expect([world.camera.world, world.camera.position.x]).toEqual([world, expect.closeTo(start + 2)]);
    expectRefusal(() => attachCamera(mesh), /in a world/, 'INVALID_STATE');
    expectRefusal(() => attachCamera(mesh, 'Elsewhere'), /no camera "Elsewhere".*"Intro", "Map"/);
    expectRefusal(() => attachCamera(mesh, 0, new Group()), /camera must be/);
  });
});

describe('extras', () => {
  test('reach the model, its nodes, materials, clips and cameras, and not the render thread', async () => {
    const { model, mesh } = await create();
    const [{ userData }] = await visitWithThree(({ name }) => name === 'Door');
    expect(mesh.node('Door').userData).toEqual({ ...userData, name: undefined, gltfExtensions: undefined });
    expect([model, model.materials[0], model.clips[1], model.cameras[0]].map((each) => each.userData)).toEqual([
      { author: 'nobody', music: 'calm' },
      { step: 'stone' },
      { from: 'Pan' },
      { shake: 2 },
    ]);
    expect(JSON.stringify(useModel(mesh.link, model).describe())).not.toContain('brass');
  });

  test("of a node are each mesh's own, and outlast an export", async () => {
    const { world, model, mesh } = await create();
    mesh.node('Door').userData.keys.pop();
    const exported = await world.loadModel(await exportGlb(mesh));
    for (const each of [model, exported]) expect(new StaticMesh(each).node('Door').userData.keys).toEqual(['brass']);
  });
});

describe.each(MESHES)('a search of a %s', (_, Mesh) => {
  test("visits the scene's nodes in three's order, and what was added to them, once each", async () => {
    const { mesh } = await create(Mesh);
    const visit = (top) => {
      const names = [];
      top.traverse(({ name }) => names.push(name));
      return names;
    };
    const theirs = await visitWithThree(({ parent }) => parent && !parent.isLight);
    expect(visit(mesh).slice(1)).toEqual(theirs.map(({ userData }) => userData.name ?? ''));
    mesh.node('Porch lamp').add(Object.assign(new Group(), { name: 'moth' }));
    mesh.add(Object.assign(new Group(), { name: 'fog' }));
    expect(visit(mesh.node('Door'))).toEqual(['Door', 'Porch lamp', 'moth']);
    expect(visit(mesh).filter((name) => ['moth', 'fog', 'Door'].includes(name))).toEqual(['Door', 'moth', 'fog']);
    expect(mesh.changedNodes).toBeUndefined();
  });

  test('finds a node by name, and makes no other', async () => {
    const { mesh } = await create(Mesh);
    const lamp = new Group().add(mesh).getObjectByName('Porch_lamp');
    expect([lamp.name, mesh.children.length, mesh.node(lamp.index) === lamp]).toEqual(['Porch lamp', 1, true]);
    lamp.add(Object.assign(new Group(), { name: 'moth' }));
    const find = (top, name) => top.getObjectByName(name)?.name;
    const [room, rig] = [mesh.node('Room'), mesh.node('Rig')];
    expect([find(mesh, 'moth'), find(room, 'moth'), find(room, 'Wall')]).toEqual(['moth', 'moth', 'Wall']);
    expect([find(rig, 'moth'), find(rig, 'Wall'), find(mesh, 'Elsewhere')]).toEqual([undefined, undefined, undefined]);
  });
});

describe('variants', () => {
  const worn = ({ model, materials }) => model.lods[0].parts.map(({ material }) => materials[material].name);

  test.each([...MESHES, ['batch', InstanceBatch]])('change the materials of a %s', async (_, Mesh) => {
    const { world, model } = await create();
    const mesh = world.add(new Mesh(model.with({ variant: 'Ice' })));
    expect([model.variants, mesh.variant, worn(mesh)]).toEqual([['Fire', 'Ice'], 'Ice', ['Blue', 'Blue']]);
    mesh.variant = 'Fire';
    expectRefusal(() => (mesh.variant = 'fire'), /no variant "fire".*"Fire", "Ice"/);
    expect([mesh.variant, worn(mesh)]).toEqual(['Fire', ['Red', 'Plaster']]);
    mesh.variant = undefined;
    expect(worn(mesh)).toEqual(['Plaster', 'Plaster']);
  });

  test('leave a replaced material alone, and come back when it goes', async () => {
    const { model, mesh } = await create();
    mesh.setMaterial(0, model.materials[0].instance({ name: 'Mine' })).variant = 'Ice';
    expect(worn(mesh)).toEqual(['Mine', 'Blue']);
    mesh.material = undefined;
    expect(worn(mesh)).toEqual(['Blue', 'Blue']);
  });

  test('are mapped once each by with(), and outlast lodModel', async () => {
    const { model } = await create();
    const materials = vi.fn((material) => material.extend({ name: `${material.name}!` }));
    const mesh = new StaticMesh(lodModel([model.with({ materials }), model]));
    mesh.variant = 'Fire';
    expect([materials.mock.calls.length, worn(mesh), mesh.model.lights]).toEqual([
      3,
      ['Red!', 'Plaster!'],
      model.lights,
    ]);
    expect(namesOf(mesh.materials).slice(3)).toEqual(['Red', 'Plaster', 'Plaster']);
    expectRefusal(() => model.with({ materials() {} }), /what materials\(\) returns/);
    expectRefusal(() => model.with({ variant: 'Mud' }), /no variant "Mud"/);
  });
});

describe('visibility', () => {
  test.each(MESHES)('a node that the file hides can be shown on a %s', async (_, Mesh) => {
    const { world, model, mesh, hits } = await create(Mesh);
    for (const each of [mesh, new Mesh(lodModel([model, model]))]) {
      if (each !== mesh) world.add(each);
      expect([hits(), each.node('Secret').visible, each.model.bounds.max.x]).toEqual([['Wall', 'Door'], false, 1]);
      each.node('Secret').visible = true;
      await world.fence();
      expect(hits()).toEqual(['Wall', 'Door', 'Secret']);
      world.remove(each);
    }
  });

  test('follows its keys tick by tick, and rests when the clip stops', async () => {
    const { world, mesh, hits } = await create(SkeletalMesh);
    const [, glow] = addLights(mesh);
    mesh.play('Reveal', { time: 0.005 });
    for (let tick = 0; tick < 220; tick++) {
      world.step();
      const isShown = mesh.time >= 1 && mesh.time < 2;
      expect([glow.shown, hits()]).toEqual([
        isShown,
        ['Wall', mesh.time < 0.5 && 'Door', isShown && 'Secret'].filter(Boolean),
      ]);
    }
    mesh.seek(1.5);
    expect(hits()).toEqual(['Wall', 'Secret']);
    mesh.stop();
    expect([hits(), world.problems]).toEqual([['Wall', 'Door'], []]);
  });

  test('changes halfway through a fade, and obeys a layer and its mask', async () => {
    const { world, mesh, hits } = await create(SkeletalMesh);
    mesh.play('Reveal', { time: 1.5, speed: 0 }).crossFade('Pan', 1);
    for (let tick = 0; tick < 28; tick++) world.step();
    expect(hits()).toEqual(['Wall', 'Secret']);
    for (let tick = 0; tick < 4; tick++) world.step();
    expect(hits()).toEqual(['Wall', 'Door']);
    const layer = mesh.play('Pan').addLayer({ root: 'Secret' }).play('Reveal', { time: 1.5 });
    expect(hits()).toEqual(['Wall', 'Door', 'Secret']);
    layer.weight = 0.4;
    expect(hits()).toEqual(['Wall', 'Door']);
  });

  test('that game code sets holds against the clips, until it is reset', async () => {
    const { world, model, mesh, hits } = await create(SkeletalMesh);
    mesh.node('Door').visible = true;
    mesh.node('Wall').visible = false;
    mesh.play('Reveal', { time: 1.5 });
    expect(hits()).toEqual(['Door', 'Secret']);
    for (const name of ['Door', 'Wall']) mesh.node(name).reset();
    expect(hits()).toEqual(['Secret']);
    world.remove(mesh);
    world.add(new SkeletalMesh(model.with({ hide: ['Secret'] }))).play('Reveal', { time: 1.5 });
    expect(hits()).toEqual(['Wall']);
  });

  test('is lent with a clip to the nodes that have it, and the others are reported', async () => {
    const { world, model, mesh, hits } = await create(SkeletalMesh, (json) => delete json.animations);
    const lent = model.with({ clips: [await world.loadModel(glb.slice())] });
    world.remove(mesh);
    world.add(new SkeletalMesh(lent)).play('Reveal', { time: 1.5 });
    expect([hits(), lent.unmatchedBones]).toEqual([['Wall', 'Door', 'Secret'], ['Door']]);
  });
});

test('a pointer to one morph weight plays alone, in a fade and in a layer', async () => {
  const builder = new GltfBuilder();
  builder.root({ name: 'face', mesh: builder.mesh({ targets: [{}, {}, {}] }), weights: [0.1, 0.2, 0.3] });
  const clip = (name, pointer, values) => ({
    name,
    samplers: [{ input: builder.accessor([0, 2], 1), output: builder.accessor(values, 1) }],
    channels: [{ sampler: 0, target: { path: 'pointer', extensions: { KHR_animation_pointer: { pointer } } } }],
  });
  const animations = [0, 2].map((target) => clip(`one ${target}`, `/nodes/0/weights/${target}`, [0, 1]));
  builder.with({ animations: [...animations, clip('all', '/nodes/0/weights', [1, 1, 1, 1, 1, 1])] });
  const world = createWorld();
  const mesh = world.add(new SkeletalMesh(await world.loadModel(builder.glb())));
  const expectWeights = (...weights) => expect(widestGap(mesh.pose.weights[0], weights)).toBeLessThan(1e-6);
  mesh.play('one 2', { time: 1 });
  expectWeights(0.1, 0.2, 0.5);
  mesh.play('one 0', { time: 1, speed: 0 });
  expectWeights(0.5, 0.2, 0.3);
  mesh.crossFade('all', 1);
  for (let tick = 0; tick < 30; tick++) world.step();
  expectWeights(0.75, 0.6, 0.65);
  mesh.play('all').addLayer().play('one 0', { time: 0.5 });
  expectWeights(0.25, 1, 1);

  builder.with({ animations: [clip('bad', '/nodes/0/weights/3', [0, 1])] });
  await expect(world.loadModel(builder.glb())).rejects.toThrow(/^ASSET_INVALID.*morph weight 3/);
});
