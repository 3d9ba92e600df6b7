import { Vector3 } from 'three';
import { boxModel, defineMaterial, loadFont, Panel, StaticMesh, text } from 'twinloop/game';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createSlabFont } from '../../game-thread/widgets/text/slab-font.js';
import { isBlue, isGreen, isRed } from '../../support/browser.js';
import { box, drawOnCanvas, group, PanelScene, run } from './panel-scene.js';

async function showPanel(items, settings) {
  const scene = new PanelScene();
  const { panel, keys } = await scene.addPanel(items, settings);
  const set = (changes) => {
    panel.set(changes);
    return scene.settle();
  };
  const recolor = (color) => {
    scene.edit(panel, keys[0], { ...items[0], ...box(0, 0, items[0].width, items[0].height, color) });
    return scene.settle();
  };
  return { scene, panel, set, recolor, picture: await scene.settle() };
}

test('rebinds its texture in a material whenever the render target is made or resized', async () => {
  const scene = new PanelScene();
  const panel = new Panel({ drawSize: [0, 0], background: 'red' });
  const material = defineMaterial({ shading: 'unlit', map: panel.texture });
  scene.world.add(new StaticMesh(boxModel(), { material }));
  expect((await scene.settle()).find().count).toBe(0);
  scene.world.add(panel).visible = false;
  panel.set({ drawSize: [8, 8] });
  expect((await scene.settle()).at(48, 48)).toEqual([255, 0, 0]);
  panel.set({ drawSize: [16, 64] });
  scene.show(panel, [box(0, 0, 16, 32, 'lime')]);
  const resized = await scene.settle();
  expect([resized.at(48, 40), resized.at(48, 56)]).toEqual([
    [0, 255, 0],
    [255, 0, 0],
  ]);
  scene.world.remove(panel);
  expect((await scene.settle()).find().count).toBe(0);
});

test('keeps a redraw request pending while the draw size is zero', async () => {
  const { panel, set, recolor } = await showPanel([box(0, 0, 96, 96, 'red')], { manualRedraw: true });
  await set({ drawSize: [0, 96] });
  panel.redraw();
  expect((await recolor('lime')).find().count).toBe(0);
  expect((await set({ drawSize: [96, 96] })).find(isGreen).count).toBe(96 * 96);
});

test('shows changes of arc, pivot, tint, sides and blend, and makes nothing new for an arc', async () => {
  const { scene, panel, set, picture } = await showPanel([], { drawSize: [48, 24], background: 'yellow', tint: 'red' });
  expect(picture.find(isRed)).toMatchObject({ left: 24, right: 72, top: 36, bottom: 60 });
  const gl = scene.spyOnGl('createBuffer', 'createTexture', 'createProgram', 'bufferData', 'drawArrays');
  // At half a turn the radius is 2 / pi, and the sides lie that far to the side and toward the eye.
  const radius = 2 / Math.PI;
  const concave = (await set({ arc: Math.PI })).find(isRed);
  expect(concave.right - 48).toBe(Math.round((48 * radius) / (2 - radius)));
  expect(concave.bottom - 48).toBeGreaterThan(16);
  const convex = (await set({ arc: -Math.PI })).find(isRed);
  expect(convex).toMatchObject({ right: 60, bottom: 60 });
  expect((await set({ arc: 1e-7 })).differences(picture, 0)).toBe(0);
  for (const spy of Object.values(gl)) expect(spy).not.toHaveBeenCalled();

  expect((await set({ arc: 0, pivot: [0, 0], tint: 'lime' })).find(isGreen)).toMatchObject({
    left: 48,
    right: 96,
    top: 48,
    bottom: 72,
  });
  panel.rotation.y = Math.PI;
  expect((await scene.settle()).find().count).toBe(0);
  expect((await set({ twoSided: true })).find(isGreen)).toMatchObject({ left: 0, right: 48 });
  expect((await set({ opacity: 0.4 })).at(30, 60)).toEqual([0, 102, 0]);
  expect((await set({ blend: 'masked' })).find().count).toBe(0);
  expect((await set({ opacity: 0.6 })).at(30, 60)).toEqual([0, 255, 0]);
});

test('shows a picture over black if it is opaque or takes no opacity from its texture', async () => {
  const { scene, set, picture } = await showPanel([box(0, 0, 48, 96, 'red')]);
  await scene
    .addPanel([], { background: 'blue', blend: 'opaque', width: 20 })
    .then(({ panel }) => panel.position.setZ(-1));
  expect(picture.find(isRed).count).toBe(48 * 96);
  expect((await scene.settle()).at(70, 48)).toEqual([0, 0, 255]);
  expect((await set({ opacityFromTexture: false, opacity: 0.6 })).at(70, 48)).toEqual([0, 0, 102]);
  expect((await set({ opacityFromTexture: true, blend: 'opaque' })).at(70, 48)).toEqual([0, 0, 0]);
});

test('leaves no grey fringe round light text, when shrunk and slanted too', async () => {
  const { scene, panel } = await showPanel([run('White', 4, 40, 'white'), box(60, 60, 36, 36, 'red')], { width: 1.7 });
  const { panel: backdrop } = await scene.addPanel([], { background: 'white', width: 20 });
  backdrop.position.z = -1;
  panel.rotation.y = 0.6;
  const picture = await scene.settle();
  expect(picture.find(isRed).count).toBeGreaterThan(80);
  expect(picture.find(([red]) => red < 252).count).toBe(0);
});

test.each([
  { arc: 2.5 },
  { arc: -2.5, pivot: [0.4, 0.7] },
  { faceCamera: true },
  { faceCamera: 'upright', arc: 1 },
  { space: 'screen', offset: [5, -7] },
])('draws a pixel where the game thread and the proxy say that it is, 1,000 km out: %o', async (settings) => {
  const { scene, panel } = await showPanel([box(30, 8, 6, 6, 'red')], {
    drawSize: [48, 48],
    background: 'blue',
    ...settings,
  });
  const { camera, viewport } = scene.world;
  Object.assign(viewport, { width: 96, height: 96 });
  panel.position.set(1e6, 0.2, 1e6);
  panel.rotation.set(0.1, 0.3, 0.2);
  scene.lookFrom([1e6 + 1, 1, 1e6 + 2.2], [1e6, 0, 1e6]);
  Object.assign(camera, { fov: 90 }).position.copy(scene.camera.position);
  camera.quaternion.copy(scene.camera.quaternion);
  const { x, y } = (await scene.settle()).find(isRed);
  expect(panel.pixelToCanvas(33, 11).setZ(0).distanceTo(new Vector3(x, y))).toBeLessThan(0.7);
  const drawn = scene.mirror.context.find(panel.link.id).hitCanvas(camera.rayThrough(x, y), x / 96, y / 96);
  for (const hit of [panel.hitCanvas(x, y), drawn]) expect(Math.hypot(hit.x - 33, hit.y - 11)).toBeLessThan(1);
});

test('shows a panel in screen space texel for pixel at a ratio of 2, over the world and in its order', async () => {
  const scene = new PanelScene();
  scene.renderer.setDrawingBufferSize(48, 48, 2);
  onTestFinished(() => scene.renderer.setPixelRatio(1));
  const screen = { space: 'screen', anchor: [1, 1], offset: [-0.5, 0] };
  await scene.addPanel([run('Ag', 2, 20, 'white')], { ...screen, drawSize: [40, 30], background: 'black', order: 1 });
  await scene.addPanel([], { ...screen, drawSize: [20, 20], background: 'red' });
  (await scene.addPanel([], { background: 'blue', blend: 'opaque' })).panel.position.z = 1;
  const expected = drawOnCanvas('blue', (pen) => {
    pen.setTransform(2, 0, 0, 2, 15, 36);
    pen.fillRect(0, 0, 40, 30);
    Object.assign(pen, { font: '20px sans-serif', fillStyle: 'white' }).fillText('Ag', 2, 20);
  });
  expect((await scene.settle()).differences(expected, 3)).toBe(0);
});

test('raises its resolution as the camera comes near, and filters far text through mipmaps', async () => {
  const stripes = Array.from({ length: 48 }, (_, index) => box(index * 2, 0, 1, 96, 'white'));
  const { scene, panel } = await showPanel(stripes, { resolution: 'auto', background: 'black' });
  const texelsFrom = (z) => {
    scene.lookFrom([0, 0, z]);
    scene.frame();
    return scene.pictureOf(panel).slot.width;
  };
  expect([2, 1, 0.5, 0.9, 11].map(texelsFrom)).toEqual([96, 192, 384, 384, 96]);
  const far = scene.frame();
  for (let x = 42; x < 54; x++) expect(Math.abs(far.at(x, 48)[0] - 188)).toBeLessThan(4);
});

test('waits for a request, for its interval, or to be in view, before it redraws', async () => {
  const { scene, panel, set, recolor } = await showPanel([box(0, 0, 96, 96, 'red')]);
  await set({ manualRedraw: true });
  expect((await recolor('lime')).at(9, 9)).toEqual([255, 0, 0]);
  panel.redraw();
  expect((await scene.settle()).at(9, 9)).toEqual([0, 255, 0]);

  await set({ manualRedraw: false, redrawInterval: 1000 });
  expect((await recolor('blue')).at(9, 9)).toEqual([0, 255, 0]);
  const clock = performance.now.bind(performance);
  vi.spyOn(performance, 'now').mockImplementation(() => clock() + 1e6);
  expect(scene.frame().at(9, 9)).toEqual([0, 0, 255]);

  scene.lookFrom([0, 50, 2], [0, 50, 0]);
  await set({ redrawInterval: 0 });
  await recolor('red');
  expect(scene.read(panel).at(9, 9)).toEqual([0, 0, 255]);
  await set({ redrawOffscreen: true });
  expect(scene.read(panel).at(9, 9)).toEqual([255, 0, 0]);
});

test('hides the lines behind it only where it is nearly opaque', async () => {
  const { scene } = await showPanel([box(48, 0, 48, 96, 'blue')], { background: '#0000ff80' });
  const line = { color: 'lime', thickness: 4, lifetime: Infinity };
  scene.world.lines.line([-9, 1, -1], [9, 1, -1], line);
  scene.world.lines.line([-9, -0.5, 1], [9, -0.5, 1], line);
  const picture = await scene.settle();
  expect([picture.at(20, 32), picture.at(70, 32), picture.at(70, 72)].map(isGreen)).toEqual([true, false, true]);
});

test('draws a panel with an opaque background once, and it still hides the lines behind it', async () => {
  const { scene, panel } = await showPanel([], { background: 'blue' });
  expect(scene.frame().at(48, 32)).toEqual([0, 0, 255]);
  scene.world.lines.line([-9, 1, -1], [9, 1, -1], { color: 'lime', thickness: 4, lifetime: Infinity });
  await scene.settle();
  expect([scene.frame().at(48, 32), scene.renderer.info.render.calls]).toEqual([[0, 0, 255], 2]);
  panel.set({ background: '#0000ff80' });
  await scene.settle();
  expect([isGreen(scene.frame().at(48, 32)), scene.renderer.info.render.calls]).toEqual([true, 3]);
});

test('draws many small panels from one render target in two calls, from back to front', async () => {
  const scene = new PanelScene();
  const add = (index) => {
    const plate = new Panel({
      drawSize: [200, 40],
      resolution: 1,
      width: 1,
      background: index % 2 ? 'red' : 'lime',
      faceCamera: true,
    });
    plate.position.set((index % 4) - 1.5, Math.floor(index / 4) * 0.25 - 1.875, 0);
    return scene.world.add(plate);
  };
  const plates = [add(0)];
  await scene.settle();
  // The page grows under the first.
  for (let index = 1; index < 64; index++) plates.push(add(index));
  const picture = await scene.settle();
  expect(new Set(plates.map((plate) => scene.pictureOf(plate).slot.target)).size).toBe(1);
  expect(scene.renderer.info.render.calls).toBe(2);
  expect(picture.find(isRed).count).toBe(picture.find(isGreen).count);
  expect(picture.find(isRed).count * 2).toBe(picture.find().count);
  expect(picture.at(1, 93)).toEqual([0, 255, 0]);

  plates[0].set({ background: '#0000ffc0' }).position.set(0, 0, 1);
  expect((await scene.settle()).at(52, 46)).toEqual([0, 63, 192]);
});

test('is rebuilt by a new renderer, and gives back its textures when it is removed', async () => {
  const scene = new PanelScene();
  await scene.addPanel().then(({ panel }) => scene.world.remove(panel));
  await scene.settle();
  const gl = scene.spyOnGl('createTexture', 'deleteTexture', 'createFramebuffer', 'deleteFramebuffer');
  const panel = scene.world.add(
    new Panel({ drawSize: 'content', pixelsPerMeter: 24, content: text('Hi', { background: 'blue' }) }),
  );
  const before = await scene.settle();
  expect(before.find().count).toBe(panel.size[0] * panel.size[1]);
  expect(before.find(isBlue).count).toBeLessThan(before.find().count - 20);
  scene.world.remove(panel);
  expect((await scene.settle()).find().count).toBe(0);
  expect(gl.deleteTexture.mock.calls.filter(([texture]) => texture).length).toBeGreaterThanOrEqual(
    gl.createTexture.mock.calls.length,
  );
  expect(gl.deleteFramebuffer).toHaveBeenCalledTimes(gl.createFramebuffer.mock.calls.length);
  scene.world.add(panel);
  expect((await scene.settle()).differences(before, 0)).toBe(0);
  scene.connect();
  expect((await scene.settle()).differences(before, 0)).toBe(0);
});

test('draws its web font again in a new renderer', async () => {
  const scene = new PanelScene();
  const known = new Set(document.fonts);
  // The game's half expects a worker's font set. The renderer's half uses the document's.
  vi.stubGlobal('fonts', new Set());
  onTestFinished(() => vi.unstubAllGlobals());
  const { panel } = await scene.addPanel([run('AA', 0, 40, 'red', { font: '20px Slab, serif' })]);
  expect((await scene.settle()).find(isRed).right).toBeLessThan(40);
  await loadFont(scene.world, 'Slab', createSlabFont());
  expect((await scene.settle()).find(isRed).right).toBe(80);
  scene.connect();
  expect(new Set(document.fonts)).toEqual(known);
  await scene.settle();
  expect(scene.read(panel).find(isRed).right).toBe(80);
});

test("reports a size past the GPU's limit, and draws again at a smaller one", async () => {
  const { scene, set } = await showPanel([], { background: 'red', width: 4 });
  const side = scene.renderer.capabilities.maxTextureSize / 2;
  expect((await set({ drawSize: [side, side], resolution: 4 })).find().count).toBe(0);
  expect(scene.problems.splice(0)).toMatchObject([
    { code: 'LIMIT_REACHED', detail: expect.stringContaining('drawSize') },
  ]);
  expect((await set({ drawSize: [8, 8] })).find(isRed).count).toBe(96 * 96);
});

test('has texels only for the panels that are in view, or have just left it', async () => {
  const scene = new PanelScene();
  const megabytes = scene.watchTextures();
  const { panel } = await scene.addPanel([], { background: 'red', width: 1 });
  await scene.settle();
  const alone = megabytes();
  const signs = Array.from({ length: 64 }, () => new Panel({ background: 'lime', resolution: 1, width: 0.5 }));
  for (const [index, sign] of signs.entries()) scene.world.add(sign).position.set(0, 100, -index / 100);
  await scene.settle();
  expect(megabytes()).toBe(alone);

  const lookAt = (y) => scene.lookFrom([0, y, 2], [0, y, 0]) ?? scene.frame();
  // A clock that stands still, so that no glance is too long on a slow machine.
  vi.spyOn(performance, 'now').mockReturnValue(performance.now());
  const { slot } = scene.pictureOf(panel);
  lookAt(50);
  lookAt(0);
  expect(scene.pictureOf(panel).slot).toBe(slot);

  expect(lookAt(100).at(48, 48)).toEqual([0, 255, 0]);
  expect(megabytes()).toBeGreaterThan(alone + 32);
  expect(lookAt(0).at(48, 48)).toEqual([255, 0, 0]);
  expect(megabytes()).toBeLessThanOrEqual(alone + 32);
  scene.skipTime();
  expect(scene.frame().at(48, 48)).toEqual([255, 0, 0]);
  // The painter's list of quads may have grown by a few kilobytes.
  expect(megabytes()).toBeCloseTo(alone, 1);
});

test("paints a panel that only another of the host's cameras sees", async () => {
  const scene = new PanelScene();
  scene.lookFrom([0, 50, 2], [0, 50, 0]);
  const { panel } = await scene.addPanel([], { background: 'red' });
  expect(scene.pictureOf(panel).slot).toBeUndefined();
  scene.camera = scene.camera.clone();
  scene.lookFrom([0, 0, 2]);
  expect(scene.frame().find(isRed).count).toBe(96 * 96);
});

test('shows what a manual panel last redrew, after it was long out of view and in a new renderer', async () => {
  const { scene, panel, set, recolor } = await showPanel([box(0, 0, 48, 96, 'red')], { background: 'blue' });
  await set({ manualRedraw: true });
  await set({ background: 'white' });
  const drawn = await recolor('lime');
  expect([drawn.find(isRed).count, drawn.find(isBlue).count]).toEqual([48 * 96, 48 * 96]);
  scene.lookFrom([0, 50, 2], [0, 50, 0]);
  scene.frame();
  scene.skipTime();
  scene.frame();
  expect(scene.pictureOf(panel).slot).toBeUndefined();
  scene.lookFrom([0, 0, 2]);
  expect(scene.frame().differences(drawn, 0)).toBe(0);
  scene.connect();
  expect((await scene.settle()).differences(drawn, 0)).toBe(0);
  panel.redraw();
  const redrawn = await scene.settle();
  expect([redrawn.at(9, 9), redrawn.at(90, 9)]).toEqual([
    [0, 255, 0],
    [255, 255, 255],
  ]);
});

test('keeps the corners of a rounded clip that lies round another', async () => {
  const clipped = (x, width, radius, children) => group(children, { clip: { x, y: 0, width, height: 96, radius } });
  const { picture } = await showPanel([clipped(0, 96, 40, [clipped(0, 48, 12, [box(0, 0, 96, 96, 'red')])])]);
  expect([picture.at(6, 6), picture.at(47, 0), picture.at(40, 8)].map(isRed)).toEqual([false, false, true]);
});
