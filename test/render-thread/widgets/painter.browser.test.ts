import fc from 'fast-check';
import { Texture } from 'twinloop/game';
import { expect, test, vi } from 'vitest';
import { recordDrawing } from '../../../src/game-thread/widgets/panel/pen.js';
import { isBlue, isGreen, isRed } from '../../support/browser.js';
import { box, drawOnCanvas, group, ink, PanelScene, run } from './panel-scene.js';

const near = (channels, tolerance = 2) =>
  channels.map((value) => expect.toSatisfy((actual) => Math.abs(actual - value) <= tolerance));

async function paint(items, settings = { background: '#20406a' }) {
  const scene = new PanelScene();
  const { panel, keys } = await scene.addPanel(items, settings);
  const shown = await scene.settle();
  await scene.keep();
  return { scene, panel, keys, shown, texels: scene.read(panel) };
}

test('paints boxes, borders and shadows into the render target as a 2D canvas does', async () => {
  const { texels, shown } = await paint([
    box(8, 8, 36, 30, '#ffffff40', { radius: [12, 0, 4, 0] }),
    box(52, 8, 36, 30, 'red', { border: { width: 3, color: ink('lime') } }),
    box(28, 56, 40, 20, 'white', { shadow: { x: 0, y: 4, blur: 8, spread: 0, color: ink('black') } }),
  ]);
  const expected = drawOnCanvas('#20406a', (pen) => {
    pen.fillStyle = '#ffffff40';
    pen.roundRect(8, 8, 36, 30, [12, 0, 4, 0]);
    pen.fill();
    pen.fillStyle = 'red';
    pen.fillRect(52, 8, 36, 30);
    Object.assign(pen, { strokeStyle: 'lime', lineWidth: 3 }).strokeRect(53.5, 9.5, 33, 27);
    Object.assign(pen, { fillStyle: 'white', shadowColor: 'black', shadowBlur: 8, shadowOffsetY: 4 }).fillRect(
      28,
      56,
      40,
      20,
    );
  });
  expect(texels.at(2, 2)).toEqual([0x20, 0x40, 0x6a]);
  expect(texels.at(48, 78)[2]).toBeLessThan(0x50);
  // Round corners and those of the shadow are smoothed a little differently.
  expect(texels.differences(expected, 12)).toBeLessThan(32);
  expect(texels.differences(expected, 32)).toBe(0);
  expect(shown.differences(texels, 1)).toBe(0);
});

test('paints text of any script and direction, and custom drawings, as a 2D canvas does', async () => {
  const plot = (pen) => {
    const fade = pen.createLinearGradient(0, 0, 40, 0);
    pen.strokeStyle = fade;
    fade.addColorStop(0, 'red');
    fade.addColorStop(1, 'lime');
    pen.lineWidth = 4;
    pen.arc(20, 14, 10, 0, 5);
    pen.stroke();
  };
  const { texels } = await paint([
    run('a双ー한🙂', 2, 24, 'white'),
    run('שלום!', 4, 54, 'orange', { direction: 'rtl' }),
    { kind: 'drawing', x: 50, y: 60, width: 40, height: 30, commands: recordDrawing(plot) },
  ]);
  const expected = drawOnCanvas('#20406a', (pen) => {
    Object.assign(pen, { font: '20px sans-serif', fillStyle: 'white' }).fillText('a双ー한🙂', 2, 24);
    Object.assign(pen, { direction: 'rtl', textAlign: 'left', fillStyle: 'orange' }).fillText('שלום!', 4, 54);
    pen.translate(50, 60);
    plot(pen);
  });
  expect(texels.find(([red]) => red > 128).count).toBeGreaterThan(200);
  expect(texels.differences(expected, 6)).toBe(0);
});

test('moves, clips and fades groups, and draws a higher layer over all else and outside the clip', async () => {
  const popup = group([box(0, 30, 10, 40, 'lime')], { layer: 1 });
  const clip = { x: 0, y: 0, width: 40, height: 40, radius: 10 };
  const { texels } = await paint(
    [
      group([group([box(-50, -50, 200, 200, 'red')], { x: 3 }), popup], { x: 8, y: 8, clip }),
      box(0, 60, 96, 10, 'blue'),
      group([box(70, 0, 20, 20, 'white')], { opacity: 0.5 }),
    ],
    { background: 'black' },
  );
  expect(texels.find(isRed)).toMatchObject({ left: 8, top: 8, right: 48, bottom: 48 });
  expect(texels.at(46, 9)).toEqual([0, 0, 0]);
  expect(texels.find(isGreen)).toMatchObject({ top: 38, bottom: 78, count: 400 });
  expect(texels.at(80, 10)).toEqual(near([128, 128, 128]));
});

test('fades a group as one picture, also inside another and round an image', async () => {
  const texture = new Texture({ pixels: new Uint8Array([0, 255, 0, 255]), width: 1, height: 1 });
  const image = (x, y) => ({ kind: 'image', x, y, width: 10, height: 10, texture });
  const half = (...items) => group(items, { opacity: 0.5 });
  const { texels } = await paint(
    [
      half(box(0, 0, 40, 20, 'red'), image(0, 0), box(20, 0, 10, 10, 'blue')),
      image(50, 0),
      half(box(0, 30, 60, 20, 'red'), half(box(0, 30, 20, 20, 'blue'), image(0, 30)), half(image(30, 30))),
      half(box(0, 60, 10, 10, 'red'), box(70, 0, 10, 10, 'red')),
    ],
    { background: 'black' },
  );
  const colors = (y, ...columns) => columns.map((x) => texels.at(x, y));
  expect(colors(5, 5, 15, 25, 55)).toEqual([near([0, 128, 0]), near([128, 0, 0]), near([0, 0, 128]), [0, 255, 0]]);
  expect(colors(35, 5, 15, 35)).toEqual([near([64, 64, 0]), near([64, 0, 64]), near([64, 64, 0])]);
});

test('paints a faded group whole when the atlas is cleared in the middle of it', async () => {
  const huge = Array.from({ length: 24 }, (_, index) => run(`${index}W`, -20, 400, 'red', { font: '600px serif' }));
  const text = group(huge, { clip: { x: 0, y: 30, width: 96, height: 20 } });
  const faded = group([box(0, 0, 96, 96, 'lime'), text, box(0, 10, 96, 86, 'blue')], { opacity: 0.5 });
  const { scene, panel, texels } = await paint([faded], { background: 'black' });
  expect(scene.pictureOf(panel).painter.rasters.atlas.generation).toBeGreaterThan(1);
  expect([texels.at(48, 5), texels.at(48, 40)]).toEqual([near([0, 128, 0]), near([0, 0, 128])]);
});

test('fits images upright, with no fringe from their clear texels, and goes on after one that cannot be decoded', async () => {
  const halves = new OffscreenCanvas(32, 16).getContext('2d');
  Object.assign(halves, { fillStyle: 'red' }).fillRect(0, 0, 32, 8);
  Object.assign(halves, { fillStyle: 'blue' }).fillRect(0, 8, 32, 8);
  const bytes = new Uint8Array(await (await halves.canvas.convertToBlob()).arrayBuffer());
  const pixels = new Uint8Array([255, 255, 255, 255, 0, 0, 0, 0]);
  const image = (x, y, texture, fit) => ({ kind: 'image', x, y, width: 32, height: 32, texture, fit });
  const { scene, texels } = await paint(
    [
      image(0, 0, new Texture({ bytes }), 'contain'),
      image(32, 0, new Texture({ bytes, flipY: false }), 'cover'),
      image(0, 64, new Texture({ pixels, width: 2, height: 1 }), 'fill'),
      image(64, 0, new Texture({ bytes: bytes.slice(0, 20) }), 'fill'),
    ],
    { background: 'white' },
  );
  expect([7, 9, 22, 25].map((y) => texels.at(16, y))).toEqual([
    [255, 255, 255],
    [255, 0, 0],
    [0, 0, 255],
    [255, 255, 255],
  ]);
  expect([0, 31].map((y) => texels.at(48, y))).toEqual([
    [255, 0, 0],
    [0, 0, 255],
  ]);
  expect(texels.find((color) => Math.min(...color) < 253).bottom).toBe(32);
  expect(scene.problems.splice(0)).toMatchObject([{ code: 'ASSET_INVALID' }]);
});

test('paints and uploads nothing while unchanged, and only the region of a change', async () => {
  const { scene, panel, keys } = await paint([box(4, 4, 20, 20, 'red'), run('1', 60, 80, 'white')]);
  const gl = scene.spyOnGl('drawArrays', 'blitFramebuffer', 'texSubImage2D', 'texImage2D', 'bufferSubData');
  scene.tick(2);
  expect(scene.frame().find(isRed).count).toBe(400);
  for (const spy of Object.values(gl)) expect(spy).not.toHaveBeenCalled();

  // Whatever a redraw touches loses this mark.
  scene.renderer.setRenderTarget(scene.pictureOf(panel).slot.target.renderTarget);
  const context = scene.renderer.getContext();
  context.clearBufferfv(context.COLOR, 0, [0, 1, 0, 1]);
  scene.renderer.setRenderTarget(null);
  scene.edit(panel, keys[1], run('2', 60, 80, 'white'));
  await scene.settle();
  const redrawn = scene.read(panel).find((color) => !isGreen(color));
  expect(redrawn.count).toBeGreaterThan(150);
  expect(redrawn.count).toBeLessThan(20 * 26);
  expect([redrawn.x, redrawn.y]).toEqual(near([66, 73], 3));
  expect(gl.drawArrays).toHaveBeenCalledTimes(2);
});

test('ends any run of changes with the texels and mipmaps of a fresh paint', async () => {
  const scene = new PanelScene();
  const settings = { drawSize: [75, 53], resolution: 1.5 };
  const { panel } = await scene.addPanel([], settings);
  const { panel: oracle } = await scene.addPanel([], settings);
  for (const each of [panel, oracle]) expect(each.texture).toBeDefined();
  const place = fc.integer({ min: -100, max: 700 }).map((tenths) => tenths / 10);
  const color = fc.constantFrom('red', '#00ff0080', 'white');
  const shadow = { x: 2, y: 3, blur: 4, spread: 1, color: ink('blue') };
  const leaf = fc.oneof(
    fc.tuple(place, place, color).map(([x, y, tint]) => box(x, y, 21.3, 13.6, tint, { radius: 4, shadow })),
    fc.tuple(place, place, color).map(([x, y, tint]) => run('jfÅ', x, y, tint, { font: 'italic 20px serif' })),
  );
  const style = fc.record({
    x: fc.constantFrom(0, 7.5),
    layer: fc.constantFrom(0, 1),
    opacity: fc.constantFrom(1, 0.5),
    clip: fc.constantFrom(undefined, { x: 5, y: 5, width: 50.5, height: 30, radius: 8 }),
  });
  const step = fc.record({
    index: fc.nat(5),
    leaf,
    style,
    order: fc.shuffledSubarray([0, 1, 2, 3, 4, 5]),
    cut: fc.nat(6),
    what: fc.nat(2),
  });
  const steps = fc.sample(step, { numRuns: 40, seed: 5 });
  const leaves = steps.slice(0, 6).map((each) => each.leaf);
  const groups = [group([0, 1, 2]), group([3, 4, 5])];
  const leafKeys = leaves.map((item) => panel.tree.drawList.add(item));
  const groupKeys = groups.map((item) => panel.tree.drawList.add(item));
  scene.edit(panel, 0, group(groupKeys));
  let lit = 0;
  for (const { index, leaf, style, order, cut, what } of steps) {
    if (what === 0) leaves[index] = leaf;
    if (what === 1) Object.assign(groups[index % 2], style);
    if (what === 2) [groups[0].children, groups[1].children] = [order.slice(0, cut), order.slice(cut)];
    scene.edit(panel, leafKeys[index], leaves[index]);
    for (const [at, item] of groups.entries()) {
      scene.edit(panel, groupKeys[at], { ...item, children: item.children.map((child) => leafKeys[child]) });
    }
    scene.show(
      oracle,
      groups.map((item) => ({ ...item, children: item.children.map((child) => leaves[child]) })),
    );
    scene.tick();
    scene.pictureOf(oracle).tree.stale.push({ left: 0, top: 0, right: 75, bottom: 53 });
    scene.frame();
    for (const level of [0, 3]) expect(scene.read(panel, level).differences(scene.read(oracle, level), 1)).toBe(0);
    lit += scene.read(panel, 3).find().count;
  }
  expect(lit).toBeGreaterThan(400);
});

test('keeps one atlas however much text goes through it, in one draw list too', async () => {
  const label = run('same', 4, 24, 'lime');
  const { scene, panel, texels } = await paint([label], { background: 'black' });
  const megabytes = scene.watchTextures();
  const huge = Array.from({ length: 24 }, (_, index) =>
    run(`${index}W`, -20, 400, 'red', { font: '600px sans-serif' }),
  );
  const wide = run('wide '.repeat(80), -2020, 80, 'blue');
  scene.show(panel, [
    label,
    group(huge, { clip: { x: 0, y: 30, width: 96, height: 20 } }),
    box(0, 30, 96, 20, 'black'),
    wide,
  ]);
  await scene.settle();
  const busy = scene.read(panel);
  expect(scene.pictureOf(panel).painter.rasters.atlas.generation).toBeGreaterThan(2);
  expect(busy.find(isGreen)).toEqual(texels.find(isGreen));
  expect(busy.find(isBlue).right - busy.find(isBlue).left).toBeGreaterThan(80);
  scene.show(panel, [label]);
  await scene.settle();
  expect(scene.read(panel).differences(texels, 0)).toBe(0);
  expect(megabytes()).toBeCloseTo(16, 0);
});

test('reports a custom drawing that a canvas refuses, and paints the rest', async () => {
  const commands = recordDrawing((pen) => pen.arc(0, 0, -1, 0, 1));
  const { scene, texels } = await paint([
    { kind: 'drawing', x: 0, y: 0, width: 9, height: 9, commands },
    box(0, 0, 5, 5, 'red'),
  ]);
  expect(scene.problems.splice(0)).toMatchObject([{ code: 'INVALID_ARGUMENT' }]);
  expect(texels.find(isRed).count).toBe(25);
});

test('leaves the render target, viewport, scissor and clear colour of a host as it found them', async () => {
  const { scene, panel, keys } = await paint([box(0, 0, 96, 96, 'red')]);
  const { renderer } = scene;
  const gl = renderer.getContext();
  const names = [
    'VIEWPORT',
    'SCISSOR_BOX',
    'SCISSOR_TEST',
    'COLOR_CLEAR_VALUE',
    'DRAW_FRAMEBUFFER_BINDING',
    'READ_FRAMEBUFFER_BINDING',
  ];
  const readState = () => names.map((name) => gl.getParameter(gl[name]));
  renderer.setViewport(1, 2, 30, 40);
  renderer.setScissor(5, 6, 7, 8);
  renderer.setScissorTest(true);
  const render = vi.spyOn(renderer, 'render');
  const before = readState();
  scene.edit(panel, keys[0], box(0, 0, 96, 96, 'lime'));
  scene.tick();
  scene.mirror.receive();
  scene.mirror.update(1);
  const after = readState();
  renderer.setScissorTest(false);
  renderer.setViewport(0, 0, 96, 96);
  expect(after).toEqual(before);
  expect(render).not.toHaveBeenCalled();
  expect(scene.read(panel).find(isGreen).count).toBe(96 * 96);
  expect(gl.getError()).toBe(0);
});
