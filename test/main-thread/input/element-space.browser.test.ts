import { expect, test } from 'vitest';
import { toElementMove, toElementPoint } from '../../../src/main-thread/element-space.js';
import { createHost, SIZE } from '../../attach/host.js';
import { createContainer, mountForTest } from '../../support/browser.js';

const game = () => new Worker(new URL('./input.game.ts', import.meta.url), { type: 'module' });

function addChild(parent, style) {
  return parent.appendChild(Object.assign(document.createElement('div'), { style }));
}

/** Where the browser shows the point `x`, `y` of an element's inside. */
function onScreen(element, x, y) {
  const marker = addChild(element, `position: absolute; left: ${x}px; top: ${y}px`);
  const { left, top } = marker.getBoundingClientRect();
  marker.remove();
  return [left, top];
}

function point(element, type, [clientX, clientY], buttons = 0) {
  element.dispatchEvent(new PointerEvent(type, { clientX, clientY, buttons, pointerType: 'touch', bubbles: true }));
}

async function pointersOf(app) {
  await app.step();
  return app.game.pointers();
}

const near = (values) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, expect.closeTo(value, 1)]));

test.each([
  ['', ''],
  ['', 'transform: rotate(90deg)'],
  ['rotate: 30deg', 'scale: 2 0.5'],
  ['scale: -1 1', 'transform: skewX(20deg)'],
  ['zoom: 2', 'zoom: 0.75; rotate: 200deg'],
  ['perspective: 200px', 'transform: rotateY(40deg)'],
])('finds a point of an element in a shadow tree under "%s" and "%s"', (outer, inner) => {
  const tree = addChild(createContainer(), outer).attachShadow({ mode: 'open' });
  const element = addChild(tree, `position: relative; width: 100px; height: 80px; border: 4px solid; ${inner}`);
  expect({ ...toElementPoint(element, ...onScreen(element, 30.5, 70)) }).toEqual(near([30.5, 70]));
});

test("turns a locked mouse's move with the element", () => {
  const element = addChild(createContainer(), 'height: 50px; rotate: 90deg');
  expect(toElementMove(element, 10, 4)).toEqual([4, -10]);
});

test("gives a mounted game its own axes and size in a container that is turned, and a zoom's sharpness", async () => {
  const { app, container } = await mountForTest({ game, width: 120, height: 60 });
  Object.assign(container.style, { transform: 'rotate(90deg)', zoom: 2, width: '100px' });
  await expect.poll(() => app.game.viewport()).toEqual({ width: 100, height: 60, pixelRatio: 2 });
  point(app.element, 'pointerdown', onScreen(app.element, 40, 50), 1);
  point(document.body, 'pointermove', onScreen(app.element, 130, 45), 1);
  expect(await pointersOf(app)).toMatchObject([near({ x: 130, y: 45, dragX: 90, dragY: -5 })]);
});

test("gives an attached game the host's viewport, inside the padding of a canvas that is turned", async () => {
  const host = createHost();
  const canvas = host.renderer.domElement;
  const frame = canvas.parentElement;
  Object.assign(canvas.style, { padding: '10px', border: '2px solid' });
  Object.assign(frame.style, { position: 'relative', rotate: '180deg' });
  const at = (x, y) => onScreen(frame, 12 + x, 12 + y);
  const app = await host.attach({ game });
  // The top right quarter, and only for the draw.
  host.renderer.setViewport(SIZE / 2, SIZE / 2, SIZE / 2, SIZE / 2);
  host.draw();
  host.renderer.setViewport(0, 0, SIZE, SIZE);
  await expect.poll(() => app.game.viewport()).toMatchObject({ width: SIZE / 2, height: SIZE / 2 });

  point(canvas, 'pointerdown', at(SIZE / 2 + 5, 7), 1);
  expect(await pointersOf(app)).toMatchObject([near({ x: 5, y: 7 })]);
  point(canvas, 'pointerup', at(SIZE / 2 - 20, 7));
  expect(await pointersOf(app)).toMatchObject([{ ...near({ x: -20 }), states: ['left released'] }]);

  point(canvas, 'pointerdown', at(10, 7), 1);
  point(canvas, 'pointermove', at(SIZE / 2 + 5, 7), 1);
  await app.step();
  expect(await pointersOf(app)).toEqual([]);
});
