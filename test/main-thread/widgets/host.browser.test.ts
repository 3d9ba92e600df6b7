import { BoxGeometry, Mesh, PerspectiveCamera, Scene, WebGLRenderer } from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { forwardInput } from 'twinloop';
import { attach } from 'twinloop/render';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { createContainer } from '../../support/browser.js';
import { userOf } from './user.js';

const EVENTS = ['pointerdown', 'pointerup', 'mousedown', 'mouseup', 'click', 'touchstart', 'touchend', 'wheel'];
const CLEAR = { x: 100, y: 130 };
const renderer = new WebGLRenderer();
const [scene, camera] = [new Scene(), new PerspectiveCamera(50, 1)];
const canvas = renderer.domElement;
const parent = document.createElement('div');
const user = userOf(canvas);
const heard = [];
let controls;
let app;
let places;

beforeAll(async () => {
  renderer.setSize(200, 200);
  document.body.appendChild(parent).append(canvas);
  camera.position.z = 5;
  // Both listen before the app does: the controls on the canvas, and the parent as React Three Fiber does.
  controls = new OrbitControls(camera, canvas);
  controls.saveState();
  for (const type of EVENTS) parent.addEventListener(type, () => heard.push(type));
  const game = () => new Worker(new URL('./host.game.ts', import.meta.url), { type: 'module' });
  app = await attach({ renderer, scene, camera }, { game, shaderCache: false });
});

afterAll(async () => {
  await app.dispose();
  expect([parent.children.length, canvas.style.cursor]).toEqual([1, '']);
  controls.dispose();
  renderer.dispose();
  parent.remove();
});

async function frame() {
  let isShown = false;
  app.fence().then(() => (isShown = true));
  while (!isShown) {
    app.update();
    renderer.render(scene, camera);
    await new Promise(requestAnimationFrame);
  }
}

beforeEach(async () => {
  controls.reset();
  await frame();
  places = await app.game.places();
  heard.length = 0;
});

const hasOrbited = () => camera.position.z < 4.9;
const OUTSIDE = { x: 260, y: 90 };

test('keeps a mouse drag on a panel from OrbitControls and from handlers above the canvas', async () => {
  await user.drag(places.volume, OUTSIDE);
  expect([await app.game.takeVolume(), hasOrbited(), heard]).toEqual([100, false, []]);
});

test('gives the host a drag through a clear part at once, and the slider nothing', async () => {
  await user.down(CLEAR);
  expect(heard).toEqual(['pointerdown', 'mousedown']);
  await user.up({ ...places.volume, x: 140 });
  expect([await app.game.takeVolume(), hasOrbited()]).toEqual([50, true]);
  expect(heard).toContain('click');
});

test('keeps the wheel over a scroll view from the host, and no other', async () => {
  await user.move(places.list);
  await expect.poll(() => canvas.style.cursor).toBe('default');
  await user.wheel(places.list, 50);
  await user.move(CLEAR);
  await expect.poll(() => canvas.style.cursor).toBe('');
  await user.wheel(CLEAR, 50);
  await expect.poll(() => camera.position.z).toBeGreaterThan(5);
  expect(heard).toEqual(['wheel']);
});

test('gives a drag back to the host where a mesh of the game hides the panel', async () => {
  await app.game.moveCrate(1);
  await user.down(places.volume);
  await expect.poll(() => heard).toContain('pointerdown');
  await user.up(OUTSIDE);
  await app.game.moveCrate(99);
  expect([await app.game.takeVolume(), hasOrbited()]).toEqual([50, true]);
});

test('gives the host each press that ends before the game says that its mesh hides the panel, and no other', async () => {
  const { left, top } = canvas.getBoundingClientRect();
  const at = { bubbles: true, clientX: left + places.volume.x, clientY: top + places.volume.y };
  const CLICK = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'];
  // All in one task, so that no answer can come in between.
  const press = (types, pointerType, pointerId) => {
    for (const type of types) {
      const buttons = Number(type.endsWith('down'));
      canvas.dispatchEvent(new PointerEvent(type, { ...at, pointerType, pointerId, buttons }));
    }
  };
  press(CLICK, 'mouse', 1);
  await app.game.takeVolume();
  await app.game.moveCrate(1);
  onTestFinished(() => app.game.moveCrate(99));
  press([...CLICK, ...CLICK], 'mouse', 1);
  press(['pointerdown', 'pointerup'], 'touch', 7);
  expect(heard).toEqual([]);
  await frame();
  await expect.poll(() => heard).toEqual([...CLICK, ...CLICK, 'mousedown', 'mouseup', 'click']);
});

test('gives the host a drag at once where its own registered mesh hides the panel', async () => {
  const wall = new Mesh(new BoxGeometry()).translateY(1).translateZ(1);
  scene.add(wall);
  onTestFinished(app.register('wall', wall));
  onTestFinished(() => scene.remove(wall));
  await frame();
  await user.down(places.volume);
  expect(heard).toEqual(['pointerdown', 'mousedown']);
  await user.up(OUTSIDE);
  expect([await app.game.takeVolume(), hasOrbited()]).toEqual([50, true]);
});

test('works the panels of a host in its own worker, and mirrors them on the page', async () => {
  const holder = createContainer(200, 200);
  const forwarded = Object.assign(holder.appendChild(document.createElement('canvas')), { width: 200, height: 200 });
  const worker = new Worker(new URL('./worker-host.render.ts', import.meta.url), { type: 'module' });
  const ended = new AbortController();
  onTestFinished(() => {
    ended.abort();
    worker.terminate();
  });
  const message = () => new Promise((resolve) => worker.addEventListener('message', resolve, { once: true }));
  await message();
  const [input, offscreen] = [
    forwardInput(forwarded, { signal: ended.signal }),
    forwarded.transferControlToOffscreen(),
  ];
  worker.postMessage({ canvas: offscreen, input }, [offscreen, input]);
  await message();

  const visitor = userOf(forwarded);
  await visitor.move(places.volume);
  await expect.poll(() => forwarded.style.cursor).toBe('pointer');
  await visitor.drag(places.volume, OUTSIDE);
  await expect.poll(() => holder.querySelector('input').value).toBe('100');
});

test('gives the host the click of a tap where a mesh of the game hides the panel', async () => {
  await app.game.moveCrate(1);
  onTestFinished(() => app.game.moveCrate(99));
  await user.touch('touchStart', places.volume);
  await expect.poll(() => heard).toEqual(['pointerdown']);
  await user.touch('touchEnd');
  await expect.poll(() => heard).toEqual(['pointerdown', 'pointerup', 'mousedown', 'mouseup', 'click']);
});

test('decides for a touch, which has no hover before it', async () => {
  const swipe = async (from) => {
    await user.touch('touchStart', from);
    await user.touch('touchMove', { ...from, x: 195 });
    await user.touch('touchEnd');
  };
  await swipe(places.volume);
  expect([await app.game.takeVolume(), hasOrbited(), heard]).toEqual([100, false, []]);
  await swipe(CLEAR);
  expect([await app.game.takeVolume(), hasOrbited()]).toEqual([50, true]);
  expect(heard).toEqual(['pointerdown', 'touchstart', 'pointerup', 'touchend']);
});
