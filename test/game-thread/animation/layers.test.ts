import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { AnimationClip, AnimationMixer, AnimationUtils, PropertyBinding } from 'three';
import { createWorld, SkeletalMesh } from 'twinloop/game';
import { describe, expect, inject, test, vi } from 'vitest';
import { parseWithThree, widestGap } from '../assets/oracle.js';
import { createOddCharacter } from '../skeletal/odd-character.js';
import { expectRefusal } from '../skeletal/support.js';
import { createWalker, placeOf } from './walker.js';

const models = inject('models');
/** A file, two clips for the body, one for the layer, and the layer's root. */
const FILES = [
  ['odd', 'Clip1', 'Clip2', 'Clip0', 'Neck'],
  ...(models
    ? [
        ['Barbarian.glb', 'Walking_A', 'Running_A', '1H_Melee_Attack_Chop', 'chest'],
        ['RobotExpressive.glb', 'Walking', 'Running', 'Wave', 'Abdomen'],
        ['Fox.glb', 'Walk', 'Run', 'Survey', 'b_Spine02_03'],
      ]
    : []),
];

describe.each(FILES)("on %s, three's mixer gives the same", async (file, walk, run, upper, root) => {
  const glb = file === 'odd' ? await createOddCharacter() : new Uint8Array(await readFile(join(models, file)));
  const world = createWorld();
  const model = await world.loadModel(glb.slice());
  const gltf = await parseWithThree(glb);
  const clipOf = (name) => AnimationClip.findByName(gltf.animations, name).clone();
  const isMasked = ({ name }) =>
    gltf.scene.getObjectByName(root).getObjectByName(PropertyBinding.parseTrackName(name).nodeName);
  const part = (clip, keeps) => new AnimationClip(clip.name, clip.duration, clip.tracks.filter(keeps), clip.blendMode);

  /** `setUp` gets our mesh, and a function that plays a clip in three's mixer. */
  function expectSame(setUp) {
    const mesh = world.add(new SkeletalMesh(model));
    const mixer = new AnimationMixer(gltf.scene);
    setUp(mesh, (clip, weight = 1) => mixer.clipAction(clip).setEffectiveWeight(weight).play());
    const names = model.nodes.map(({ name }) => name);
    const compared = [...names.entries()].filter(([, name]) => names.indexOf(name) === names.lastIndexOf(name));
    let worst = 0;
    for (let tick = 0; tick < 100; tick++) {
      world.step();
      mixer.update(world.dt);
      gltf.scene.updateMatrixWorld();
      const { matrices, weights } = mesh.pose;
      for (const [node, name] of compared) {
        const { matrixWorld, morphTargetInfluences } = gltf.scene.getObjectByName(
          PropertyBinding.sanitizeNodeName(name),
        );
        const gap = widestGap(matrices.subarray(node * 16, node * 16 + 16), matrixWorld.elements);
        // RobotExpressive's bones have a scale of 100.
        worst = Math.max(worst, gap / Math.max(matrixWorld.getMaxScaleOnAxis(), 1));
        if (morphTargetInfluences) worst = Math.max(worst, widestGap(weights[node], morphTargetInfluences));
      }
    }
    mixer.stopAllAction();
    world.remove(mesh);
    expect(worst).toBeLessThan(1e-4);
  }

  test.each([1, 0.6, 0.15])('masked layer of weight %f', (weight) => {
    expectSame((mesh, play) => {
      mesh.play(run).addLayer({ root, weight }).play(upper, { speed: 0.7 });
      const layer = part(clipOf(upper), isMasked);
      const isCovered = ({ name }) => layer.tracks.some((track) => track.name === name);
      play(part(clipOf(run), (track) => !isCovered(track)));
      play(part(clipOf(run), isCovered), 1 - weight);
      play(layer, weight).timeScale = 0.7;
    });
  });

  test('additive layers, over a blend whose cycles are in step', () => {
    expectSame((mesh, play) => {
      const blend = mesh.createBlend({ [run]: 3, [walk]: 1 });
      blend.value = 1.6;
      mesh.play(blend).addLayer({ additive: true, weight: 0.8 }).play(upper);
      mesh.addLayer({ additive: true, root, referenceClip: walk, referenceTime: 0.2 }).play(walk);
      const duration = clipOf(walk).duration * 0.7 + clipOf(run).duration * 0.3;
      play(clipOf(walk), 0.7).setDuration(duration);
      play(clipOf(run), 0.3).setDuration(duration);
      play(AnimationUtils.makeClipAdditive(clipOf(upper)), 0.8);
      play(part(AnimationUtils.makeClipAdditive(clipOf(walk), 6, clipOf(walk)), isMasked));
    });
  });
});

describe('a layer', async () => {
  const world = createWorld();
  const model = await world.loadModel(createWalker());
  const add = () => world.add(new SkeletalMesh(model));
  const gap = (one, other) => widestGap(one.pose.matrices, other.pose.matrices);

  test('fades in and out over what plays below, tells of its own end, and leaves no trace', () => {
    const [mesh, plain] = [add().play('Walk'), add().play('Walk')];
    const layer = mesh.addLayer({ name: 'arms', root: 'Spine' });
    const [onLayer, onMesh] = [vi.fn(() => layer.stop(0.25)), vi.fn()];
    mesh.layer('arms').crossFade('Run', 0.25, { loop: false }).onFinish(onLayer);
    mesh.onFinish(onMesh);
    expect(gap(mesh, plain)).toBeLessThan(1e-12);
    world.step(35);
    expect(gap(mesh, plain)).toBeGreaterThan(0.1);
    expect(placeOf(mesh, 'LeftArm').distanceTo(placeOf(plain, 'LeftArm'))).toBeLessThan(1e-12);
    world.step(20);
    expect([gap(mesh, plain), onLayer.mock.calls, onMesh.mock.calls, layer.clip]).toEqual([
      0,
      [['Run']],
      [],
      undefined,
    ]);
    layer.play('Pose');
    expect(gap(mesh, plain)).toBeGreaterThan(0.1);
    expect([mesh.removeLayer('arms').layers, gap(mesh, plain)]).toEqual([[], 0]);
  });

  test('weighs each bone by the nearest entry of its mask', () => {
    const layered = (options) => {
      const mesh = add();
      mesh.addLayer(options).play('Run', { time: 0.1 });
      return mesh;
    };
    expect(gap(layered({ mask: { Spine: 0.5 } }), layered({ root: 'Spine', weight: 0.5 }))).toBe(0);
    expect(gap(layered({ root: 'Spine', mask: { LeftArm: 0 } }), add())).toBeLessThan(1e-12);
    expect(placeOf(layered({ mask: { Spine: 0 } }), 'LeftHand').z).toBeCloseTo(0.4);
  });

  test('covers every node that has the name of its root, and tells them apart by a suffix', async () => {
    const twins = await world.loadModel(createWalker({ extra: [['LeftHand', 0, [1, 0, 0]]] }));
    const nodes = ['LeftHand', 'LeftHand_1'].map((name) => twins.nodeIndex(name));
    const maskOf = (root) => new SkeletalMesh(twins).addLayer({ root }).sampler.mask;
    expect(nodes.map((node) => [maskOf('LeftHand')[node], maskOf('LeftHand_1')[node]])).toEqual([
      [1, 0],
      [1, 1],
    ]);
    expectRefusal(() => twins.nodeIndex('LeftHand_2'), /no node/);
  });

  test('wakes a mesh at rest, and plays on at weight 0', () => {
    const mesh = add();
    world.step(3);
    const layer = mesh.addLayer({ weight: 0 }).play('Walk');
    world.step(30);
    layer.weight = 1;
    expect(placeOf(mesh, 'Hips').z).toBeCloseTo(0.4);
  });

  test('a blend keeps its phase as its value changes, holds at its ends, and takes a pose as a clip', () => {
    const mesh = add();
    const blend = mesh.createBlend({ Pose: 0, Walk: 1, Run: 2 });
    mesh.play(blend);
    blend.value = 0.25;
    world.step(15);
    expect([mesh.clip, mesh.time]).toEqual(['Pose', expect.closeTo(0.25)]);
    blend.value = 9;
    expect([mesh.crossFade(blend).clip, mesh.time]).toEqual(['Run', expect.closeTo(0.125)]);
    expect(gap(mesh, add().play('Run', { time: 0.125 }))).toBeLessThan(1e-9);
  });

  test.each([
    [(mesh) => mesh.addLayer({ root: 'leftfore' }), /no node "leftfore". The nearest are "LeftForeArm"/],
    [(mesh) => mesh.addLayer({ mask: { Spine: 2 } }), /weight of "Spine"/],
    [(mesh) => mesh.addLayer({ weigth: 1 }), /no option "weigth"/],
    [(mesh) => mesh.addLayer({ referenceClip: 'Walk' }), /additive/],
    [(mesh) => mesh.addLayer({ name: 'arms' }), /has a layer "arms"/],
    [(mesh) => mesh.layer('arm'), /no layer "arm".*"arms"/],
    [(mesh) => mesh.layer('arms').play('Trun'), /no clip "Trun". The nearest are "(Turn|Run)", "(Turn|Run)"/],
    [(mesh) => Object.assign(mesh.layers[0], { weight: NaN }), /weight/],
    [(mesh) => mesh.createBlend({}), /clips of a blend/],
    [(mesh) => mesh.createBlend({ Walk: 1, Run: 1 }), /two clips/],
    [(mesh) => Object.assign(mesh.createBlend({ Walk: 1 }), { value: NaN }), /value of a blend/],
    [(mesh) => mesh.play(add().createBlend({ Walk: 1 })), /own createBlend/],
    [(mesh) => mesh.onTime('Run', 0.6, () => {}), /time in clip "Run".*at most 0.5/],
    [(mesh) => Object.assign(mesh, { rootMotion: { bone: 'Hip' } }), /nearest are "Hips"/],
  ])('refuses bad input: %#', (call, message) => {
    const mesh = add();
    mesh.addLayer({ name: 'arms' });
    expectRefusal(() => call(mesh), message);
    expect(mesh.layers.length).toBe(1);
  });
});
