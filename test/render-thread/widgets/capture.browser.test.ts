import { ACESFilmicToneMapping, NoToneMapping } from 'three';
import {
  ATTRIBUTES,
  boxModel,
  burst,
  color,
  defineMaterial,
  emitter,
  InstanceBatch,
  image,
  initial,
  lifetime,
  lodModel,
  Panel,
  ParticleSystem,
  SceneCapture,
  SkeletalMesh,
  StaticMesh,
  size,
  sprites,
  vec4,
} from 'twinloop/game';
import { expect, onTestFinished, test, vi } from 'vitest';
import { addCrowd, perParticle } from '../../game-thread/skeletal/support.js';
import { isBlue, isGreen, isRed } from '../../support/browser.js';
import { PanelScene } from './panel-scene.js';

const unlit = (options) => defineMaterial({ shading: 'unlit', ...options });
const cube = (color) => boxModel({ material: unlit({ color }) });
const LENS = { size: [96, 96], fov: 90, antialias: false, rate: Infinity };

/** Adds a panel that covers the canvas with a capture's picture. */
function addMonitor({ world }, capture) {
  return world.add(new Panel({ space: 'screen', anchor: [0, 0], drawSize: [96, 96], content: image(capture.texture) }));
}

test('shows what the main camera would from its place, with the same programs and no readback', async () => {
  const scene = new PanelScene();
  const { world, renderer } = scene;
  renderer.toneMapping = ACESFilmicToneMapping;
  onTestFinished(() => Object.assign(renderer, { toneMapping: NoToneMapping }));
  world.add(new StaticMesh(boxModel({ material: defineMaterial({ color: 'orange' }) }))).rotation.set(0.4, 0.6, 0);
  world.lines.line([-2, 1.5, 0], [2, 1, 0], { color: 'cyan', thickness: 3, lifetime: Infinity });
  const capture = new SceneCapture(LENS);
  capture.position.z = 2;
  const monitor = addMonitor(scene, capture);
  const direct = await scene.settle();
  const gl = scene.spyOnGl('linkProgram', 'readPixels');
  world.add(capture);
  scene.lookFrom([0, 0, 2], [0, 0, 9]);
  const captured = await scene.settle();
  expect(direct.find().count).toBeGreaterThan(900);
  expect(captured.differences(direct, 2)).toBe(0);
  for (const spy of Object.values(gl)) expect(spy).not.toHaveBeenCalled();

  capture.set({ antialias: true, size: [192, 192] });
  expect((await scene.settle()).differences(direct, 160)).toBeLessThan(100);
  world.remove(monitor);
  expect((await scene.settle()).find().count).toBe(0);
  expect(renderer.getContext().getError()).toBe(0);
});

test('culls and chooses levels of detail for each camera, for meshes, instances, characters and crowds', async () => {
  const scene = new PanelScene();
  const { world } = scene;
  const model = lodModel([{ model: cube('red'), screenSize: 0.2 }, cube('lime')]);
  world.add(new StaticMesh(model)).position.set(-1, 1, -12);
  world.add(new InstanceBatch(model)).addInstances({ positions: [1, 1, -12] });
  world.add(new SkeletalMesh(model)).position.set(-1, -1, -12);
  addCrowd(world, 1, { meshes: [model], position: [1, -1, -12] });
  const capture = world.add(new SceneCapture(LENS));
  capture.position.z = -9;
  const monitor = addMonitor(scene, capture);
  scene.tick(2);
  const corners = (picture, reach) =>
    [-1, 1].flatMap((x) => [-1, 1].map((y) => picture.at(48 + x * reach, 48 + y * reach)));
  expect(corners(await scene.settle(), 18).map(isRed)).toEqual([true, true, true, true]);
  monitor.visible = false;
  expect(corners(await scene.settle(), 3.5).map(isGreen)).toEqual([true, true, true, true]);
  monitor.visible = true;
  scene.lookFrom([0, 0, 2], [0, 0, 9]);
  expect(corners(await scene.settle(), 18).map(isRed)).toEqual([true, true, true, true]);
});

test('sorts particles and panels for each camera', async () => {
  const scene = new PanelScene();
  const { world } = scene;
  const init = [
    initial(ATTRIBUTES.position, [0, 0.6, perParticle([0.2, -0.2])]),
    lifetime(9),
    size(1),
    color((p) => vec4(perParticle([1, 0])(p), 0, perParticle([0, 1])(p), 1)),
  ];
  const render = [sprites({ sort: true, material: unlit({ blend: 'transparent' }) })];
  world.add(new ParticleSystem([emitter({ capacity: 2, spawn: [burst(2)], init, render })]));
  for (const [background, z] of [
    ['red', 0.2],
    ['blue', -0.2],
  ]) {
    world
      .add(new Panel({ drawSize: [8, 8], width: 1, background, opacity: 0.85, faceCamera: true }))
      .position.set(0, -0.6, z);
  }
  const capture = world.add(new SceneCapture({ ...LENS, projection: 'orthographic', height: 4 }));
  capture.position.z = -2;
  capture.lookAt(0, 0, 0);
  const monitor = addMonitor(scene, capture);
  scene.tick(2);
  const behind = await scene.settle();
  expect([behind.at(48, 34), behind.at(48, 62)].map(isBlue)).toEqual([true, true]);
  monitor.visible = false;
  const front = await scene.settle();
  expect([front.at(48, 34), front.at(48, 62)].map(isRed)).toEqual([true, true]);
});

test('sees its own panel and its own material with no feedback loop, and redraws only the image', async () => {
  const scene = new PanelScene();
  const { world } = scene;
  const capture = world.add(new SceneCapture(LENS));
  capture.position.z = 2;
  const content = image(capture.texture, { margin: 12 });
  const panel = world.add(new Panel({ drawSize: [96, 96], width: 3, background: 'red', content }));
  world.add(new StaticMesh(boxModel({ material: unlit({ map: capture.texture }) }))).position.set(0, 2, -0.5);
  await scene.settle();
  const begin = vi.spyOn(scene.pictureOf(panel).painter.writer, 'begin');
  // A capture of a scene at rest takes no further picture.
  const nextFrame = () => {
    scene.mirror.requestFrame();
    return scene.frame();
  };
  for (let frame = 0; frame < 3; frame++) nextFrame();
  const picture = nextFrame();
  await scene.keep();
  const row = Array.from({ length: 48 }, (_, x) => isRed(picture.at(x, 48)));
  expect(row.filter((red, x) => red && !row[x - 1]).length).toBeGreaterThanOrEqual(3);
  expect(picture.find(isRed).top).toBeLessThan(10);
  expect(begin.mock.calls.map(([region]) => region)).toEqual(
    Array(4).fill({ left: 10, top: 10, right: 86, bottom: 86 }),
  );
  expect(scene.renderer.getContext().getError()).toBe(0);
});

test('takes a picture when asked or at its rate', async () => {
  const scene = new PanelScene();
  const { world } = scene;
  const material = unlit({ color: 'red' }).dynamic();
  world.add(new StaticMesh(boxModel({ material }))).position.x = 50;
  const capture = world.add(new SceneCapture({ ...LENS, rate: 'manual' }));
  capture.position.set(50, 0, 2);
  addMonitor(scene, capture);
  const middle = async () => (await scene.settle()).at(48, 48);
  expect(await middle()).toEqual([255, 0, 0]);
  material.set('color', 'lime');
  expect(await middle()).toEqual([255, 0, 0]);
  capture.capture();
  expect(await middle()).toEqual([0, 255, 0]);

  capture.set({ rate: 0.001 });
  material.set('color', 'blue');
  expect(await middle()).toEqual([0, 255, 0]);
  const clock = performance.now.bind(performance);
  vi.spyOn(performance, 'now').mockImplementation(() => clock() + 1e6);
  expect(await middle()).toEqual([0, 0, 255]);
  capture.set({ rate: 'manual' });
  world.remove(capture);
  world.add(capture);
  expect(await middle()).toEqual([0, 0, 255]);
});

test.each([
  ['manual', (capture) => capture.set({ rate: 'manual' }).capture()],
  ['hidden', (capture) => Object.assign(capture, { visible: false })],
])('gives a new renderer the picture of a capture that is %s, and frees its target while it rests', async (_, stop) => {
  const scene = new PanelScene();
  const { world } = scene;
  const megabytes = scene.watchTextures();
  const subject = world.add(new StaticMesh(cube('#c04020')));
  subject.position.set(50.3, 0.4, 0);
  const capture = world.add(new SceneCapture({ ...LENS, size: [512, 512] }));
  capture.position.set(50, 0, 2);
  addMonitor(scene, capture);
  await scene.settle();
  stop(capture);
  const photo = await scene.settle();
  expect(photo.at(58, 36)).toEqual([192, 64, 32]);
  const drawing = megabytes();
  world.remove(subject);
  scene.skipTime();
  await scene.settle();
  expect(megabytes()).toBeLessThanOrEqual(drawing - 1);
  for (let restart = 0; restart < 2; restart++) {
    scene.connect();
    expect((await scene.settle()).differences(photo, 0)).toBe(0);
  }
  capture.capture();
  expect((await scene.settle()).find().count).toBe(0);
});
