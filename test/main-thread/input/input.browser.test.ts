import { expect, onTestFinished, test, vi } from 'vitest';
import { userEvent } from 'vitest/browser';
import { mountForTest } from '../../support/browser.js';

async function setUp() {
  const game = () => new Worker(new URL('./input.game.ts', import.meta.url), { type: 'module' });
  const { app, container } = await mountForTest({ game });
  const tick = async (reading) => {
    await app.step(1);
    return app.game[reading]();
  };
  return { app, view: container.firstElementChild, tick };
}

const frames = async (count) => {
  for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
};

function addToPage(tag) {
  const element = document.body.appendChild(document.createElement(tag));
  onTestFinished(() => element.remove());
  return element;
}

test('gives real keys by the tick, releases them on blur, and leaves typing in a field alone', async () => {
  const { view, tick } = await setUp();
  await userEvent.click(view);
  await userEvent.keyboard('{w>}');
  expect(await tick('keys')).toEqual(['KeyW pressed', 'KeyW held']);
  expect(await tick('keys')).toEqual(['KeyW held']);
  await userEvent.keyboard('{/w}');
  expect(await tick('keys')).toEqual(['KeyW released']);

  await userEvent.keyboard('{w>}');
  await tick('keys');
  addToPage('iframe').contentWindow.focus();
  expect(await tick('keys')).toEqual(['KeyW released']);
  await userEvent.keyboard('{/w}');

  await userEvent.type(addToPage('input'), 'w');
  expect(await tick('keys')).toEqual([]);
});

test('gives real clicks and drags in canvas pixels, and ignores a drag that began elsewhere', async () => {
  const { view, tick } = await setUp();
  await userEvent.click(view, { position: { x: 30, y: 90 }, button: 'right' });
  const [clicked] = await tick('pointers');
  expect(clicked).toMatchObject({ kind: 'mouse', states: ['right pressed', 'right released'] });
  expect(Math.hypot(clicked.x - 30, clicked.y - 90)).toBeLessThan(2);

  const outside = Object.assign(addToPage('div'), { style: 'width: 128px; height: 20px' });
  await userEvent.dragAndDrop(view, outside);
  const [dragged] = await tick('pointers');
  expect(dragged.states).toEqual(['left pressed', 'left released']);
  expect(Math.abs(dragged.dragY - 74)).toBeLessThan(2);

  await userEvent.dragAndDrop(outside, view);
  expect(await tick('pointers')).toMatchObject([{ dragY: 0, states: [] }]);
});

test('lets the wheel scroll the page until the game reads it', async () => {
  const { view, tick } = await setUp();
  const prevented = [];
  view.addEventListener('wheel', (event) => prevented.push(event.defaultPrevented));
  for (const turns of [1, 2]) {
    await userEvent.wheel(view, { delta: { y: 120 } });
    await expect.poll(() => prevented.length).toBe(turns);
    expect((await tick('wheel')).y).toBeGreaterThan(50);
  }
  expect(prevented).toEqual([false, true]);
  expect(await tick('wheel')).toEqual({ x: 0, y: 0 });
});

test('locks the pointer at a click, and then gives its moves from the middle', async () => {
  const { app, view, tick } = await setUp();
  await app.game.lock();
  await userEvent.click(view, { position: { x: 10, y: 10 } });
  await expect.poll(() => tick('locked'), { timeout: 10_000 }).toBe(true);
  const [{ id: pointerId }] = await tick('pointers');
  view.dispatchEvent(new PointerEvent('pointermove', { pointerId, pointerType: 'mouse', movementX: 900 }));
  expect(await tick('pointers')).toMatchObject([{ x: 64, y: 64, dx: 900 }]);
  await app.game.unlock();
  await expect.poll(() => tick('locked'), { timeout: 10_000 }).toBe(false);
});

test('polls gamepads only while one is connected', async () => {
  // No browser can be made to plug one in.
  let connected = [];
  const getGamepads = vi.spyOn(navigator, 'getGamepads').mockImplementation(() => [null, ...connected]);
  onTestFinished(() => getGamepads.mockRestore());
  const pollsInSomeFrames = async () => {
    getGamepads.mockClear();
    await frames(3);
    return getGamepads.mock.calls.length;
  };
  const { app, tick } = await setUp();
  expect(await pollsInSomeFrames()).toBe(0);

  const pad = { index: 1, id: 'pad', axes: [0, 0], buttons: [{ value: 1 }] };
  connected = [pad];
  dispatchEvent(new Event('gamepadconnected'));
  expect(await tick('gamepads')).toEqual([{ x: 0, y: 0, states: ['south pressed', 'south held'] }]);
  pad.axes = [-1, 0];
  expect(await pollsInSomeFrames()).toBeGreaterThan(0);
  expect(await tick('gamepads')).toEqual([{ x: -1, y: 0, states: ['south held'] }]);

  connected = [];
  await frames(2);
  expect(await pollsInSomeFrames()).toBe(0);
  expect(await tick('gamepads')).toEqual([{ x: 0, y: 0, states: ['south released'] }]);

  connected = [pad];
  dispatchEvent(new Event('gamepadconnected'));
  await app.dispose();
  expect(await pollsInSomeFrames()).toBe(0);
});
