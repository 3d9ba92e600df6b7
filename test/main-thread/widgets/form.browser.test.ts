import { mount } from 'twinloop';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { page, userEvent } from 'vitest/browser';
import { userOf } from './user.js';

const SCENE = { x: 320, y: 150 };
const container = document.createElement('div');
const errors = [];
let app;
let game;
let user;
let view;

// One app serves all, and stays paused: panels and orbit controls need no ticks.
beforeAll(async () => {
  Object.assign(document.body.appendChild(container).style, { width: '360px', height: '300px' });
  app = await mount(container, {
    game: () => new Worker(new URL('./form.game.ts', import.meta.url), { type: 'module' }),
    paused: true,
    antialias: false,
    shaderCache: false,
  });
  app.onError((error) => errors.push(error));
  game = app.game;
  view = container.firstElementChild;
  user = userOf(view);
});

afterAll(async () => {
  await app.dispose();
  expect(container.children).toHaveLength(0);
  container.remove();
  expect(errors).toEqual([]);
});

const soon = (read) => expect.poll(read, { interval: 10 });
const mirrorOf = (role, name) => page.getByRole(role, { name }).element();
const keysSeen = async () => {
  await app.step(1);
  return game.takeKeys();
};

async function focusName() {
  await game.write('name', 'value', '');
  await user.click(await game.locate('name'));
  await soon(() => document.activeElement).toBe(mirrorOf('textbox', 'Name'));
}

test('mirrors controls with roles, names and values, and keeps their text as text', async () => {
  expect(mirrorOf('slider', 'Volume').value).toBe('50');
  expect(mirrorOf('checkbox', 'Sound').checked).toBe(false);
  expect(Array.from(mirrorOf('combobox', 'Quality').options, ({ text }) => text)).toEqual(['Low', 'High']);
  expect(mirrorOf('button', '<img src=x>').children).toHaveLength(0);
  expect(view.textContent).toContain('<b>Settings</b>');
  expect(view.querySelector('b, img, style')).toBeNull();

  await game.write('volume', 'value', 20);
  await soon(() => mirrorOf('slider', 'Volume').value).toBe('20');
});

test('acts on a widget when a screen reader acts on its element', async () => {
  mirrorOf('button', '<img src=x>').click();
  mirrorOf('checkbox', 'Sound').click();
  for (const [element, value] of [
    [mirrorOf('slider', 'Volume'), '70'],
    [mirrorOf('combobox', 'Quality'), 'High'],
  ]) {
    Object.assign(element, { value }).dispatchEvent(new Event('input', { bubbles: true }));
  }
  expect(await game.takeLog()).toEqual(['go']);
  expect(await game.read('sound', 'checked')).toBe(true);
  expect(await game.read('volume', 'value')).toBe(70);
  expect(await game.read('quality', 'value')).toBe('High');
});

test('goes on with a slider drag outside the panel and the canvas, and orbits only for other drags', async () => {
  const at = await game.locate('volume');
  await user.down(at);
  await user.move({ x: 500, y: 400 });
  await soon(() => game.read('volume', 'value')).toBe(100);
  await user.up({ x: 1, y: 400 });
  expect(await game.read('volume', 'value')).toBe(0);
  await app.step(1);
  expect(await game.cameraX()).toBeCloseTo(0);

  await user.drag(SCENE, at);
  await soon(() => game.cameraX()).not.toBeCloseTo(0);
  expect(await game.read('volume', 'value')).toBe(0);
});

test('shapes the cursor by what is under it', async () => {
  await user.move(await game.locate('go'));
  await soon(() => view.style.cursor).toBe('pointer');
  await user.move(await game.locate('name'));
  await soon(() => view.style.cursor).toBe('text');
  await user.move(SCENE);
  await soon(() => view.style.cursor).toBe('');
});

test('takes composed Chinese text whole, with the input at the field', async () => {
  await focusName();
  const input = document.activeElement.getBoundingClientRect();
  const at = await game.locate('name');
  expect(Math.abs(input.top + input.height / 2 - view.getBoundingClientRect().top - at.y)).toBeLessThan(6);

  await user.compose('ni hao');
  await soon(() => game.read('name', 'edit')).toMatchObject({ value: 'ni hao', composition: [0, 6] });
  await user.commit('你好');
  await user.compose('shi jie');
  await soon(() => game.read('name', 'edit')).toMatchObject({ value: '你好shi jie', composition: [2, 9] });
  await user.commit('世界');
  await userEvent.keyboard('{Enter}');
  expect(await game.takeLog()).toEqual(['submit 你好世界']);
  expect((await game.read('name', 'edit')).composition).toBeUndefined();
});

test('keeps what was being composed when a click takes the focus away, and composes afresh later', async () => {
  await focusName();
  await user.compose('にほん');
  await user.click(SCENE);
  await soon(() => document.activeElement).toBe(document.body);
  mirrorOf('textbox', 'Name').focus();
  await userEvent.keyboard('{End}!');
  await soon(() => game.read('name', 'value')).toBe('にほん!');
  expect((await game.read('name', 'edit')).composition).toBeUndefined();
  await user.compose('ご');
  await soon(() => game.read('name', 'edit')).toMatchObject({ value: 'にほん!ご', composition: [4, 5] });
  await user.commit('語');
});

test('scrolls a view that holds no control by the keyboard', async () => {
  mirrorOf('textbox', 'Name').focus();
  await userEvent.keyboard('{Tab}{End}');
  expect([await game.focused(), await game.listTop()]).toEqual(['list', -150]);
  await userEvent.keyboard('{Home}');
});

test('selects, pastes and undoes in a field, and keeps its keys from the game', async () => {
  await focusName();
  await keysSeen();
  await userEvent.keyboard('wa w{Shift>}{Home}{/Shift}');
  await soon(() => game.read('name', 'edit')).toMatchObject({ selectionStart: 0, selectionEnd: 4, backward: true });
  await userEvent.copy();
  await userEvent.keyboard('{ArrowRight}');
  await userEvent.paste();
  await soon(() => game.read('name', 'value')).toBe('wa wwa w');
  await userEvent.keyboard('{Control>}z{/Control}');
  await soon(() => game.read('name', 'value')).toBe('wa w');
  expect(await keysSeen()).toEqual([]);

  await user.click(SCENE);
  await soon(() => document.activeElement).toBe(document.body);
  await userEvent.keyboard('w');
  expect(await keysSeen()).toEqual(['KeyW']);
});

test('keeps a selection that the browser has yet to tell of when the game answers', async () => {
  await focusName();
  await game.write('name', 'value', 'x'.repeat(30));
  const field = mirrorOf('textbox', 'Name');
  await soon(() => field.selectionStart).toBe(30);
  await userEvent.keyboard('{Home}');
  // Each change is told only at the next press, and so after the game's answer to the one before.
  const listening = new AbortController();
  onTestFinished(() => listening.abort());
  const delay = (event) => event.isTrusted && event.stopImmediatePropagation();
  addEventListener('selectionchange', delay, { capture: true, signal: listening.signal });
  await userEvent.keyboard('{Shift>}{ArrowRight>20/}{/Shift}');
  await game.focused();
  document.dispatchEvent(new Event('selectionchange'));
  await soon(() => game.read('name', 'edit')).toMatchObject({ selectionStart: 0, selectionEnd: 20 });
  expect([field.selectionStart, field.selectionEnd]).toEqual([0, 20]);
});

test('starts a new message with what is typed before the game has answered Enter', async () => {
  await focusName();
  const field = mirrorOf('textbox', 'Name');
  for (const key of 'one\ntwo\nthree') {
    if (key === '\n') field.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }));
    else document.execCommand('insertText', false, key);
    field.dispatchEvent(new KeyboardEvent('keyup', { bubbles: true }));
  }
  expect(await game.takeLog()).toEqual(['submit one', 'submit two']);
  await soon(() => field.value).toBe('three');
});

test('leaves the focus where the user put it after the game did, and gives it to a panel that has come back', async () => {
  await focusName();
  const moved = game.focus('volume');
  mirrorOf('slider', 'Pitch').focus();
  await moved;
  await app.step(1);
  expect([await game.focused(), document.activeElement]).toEqual(['pitch', mirrorOf('slider', 'Pitch')]);

  await game.reopen();
  await game.focus('name');
  await soon(() => document.activeElement.getAttribute('aria-label')).toBe('Name');
});

test('keeps the elements of a long list in reading order', async () => {
  const lines = Array.from({ length: 300 }, (_, index) => `(${index})`);
  const read = () => view.textContent.match(/\(\d+\)/g) ?? [];
  await game.addLines(0, lines.slice(100));
  await game.addLines(0, lines.slice(0, 50));
  await game.addLines(50, lines.slice(50, 100));
  await soon(read).toEqual(lines);
  await game.removeLines(0, 300);
  await soon(read).toEqual([]);
});

test('tabs through the controls and on to the page, whose own fields keep their keys', async () => {
  const [before, after] = [0, 1].map(() => document.createElement('input'));
  container.before(before);
  container.after(after);
  onTestFinished(() => [before, after].forEach((field) => void field.remove()));
  await game.write('volume', 'value', 50);
  await userEvent.click(before);
  await keysSeen();

  await userEvent.keyboard('w{Tab}{Enter}{Tab}{Tab}{ArrowRight}a');
  expect(await game.focused()).toBe('volume');
  expect(await game.takeLog()).toEqual(['go']);
  expect(await game.read('volume', 'value')).toBe(51);
  await soon(() => document.activeElement.value).toBe('51');
  expect(await keysSeen()).toEqual(['KeyA']);

  await userEvent.keyboard('{Shift>}{Tab}{/Shift}');
  expect(await game.focused()).toBe('sound');
  mirrorOf('textbox', 'Name').focus();
  await userEvent.keyboard('{Tab}{Tab}w');
  expect(after.value).toBe('w');
  expect(await game.focused()).toBeUndefined();
  expect(await keysSeen()).toEqual([]);
});

test('leaves the wheel to the page, but for a scroll view', async () => {
  const prevented = [];
  const listening = new AbortController();
  onTestFinished(() => listening.abort());
  const note = (event) => setTimeout(() => prevented.push(event.defaultPrevented));
  addEventListener('wheel', note, { capture: true, signal: listening.signal });
  for (const [turns, name] of ['title', 'list'].entries()) {
    const at = await game.locate(name);
    await user.move(at);
    await app.step(1);
    await user.wheel(at, 30);
    await soon(() => prevented.length).toBe(turns + 1);
  }
  expect(prevented).toEqual([false, true]);
  expect(await game.listTop()).toBeLessThan(-10);
});

test('drags two sliders with two fingers', async () => {
  const [volume, pitch] = [await game.locate('volume'), await game.locate('pitch')];
  await user.touch('touchStart', volume, pitch);
  await user.touch('touchMove', { ...volume, x: 300 }, { ...pitch, x: 1 });
  await user.touch('touchEnd');
  await soon(async () => [await game.read('volume', 'value'), await game.read('pitch', 'value')]).toEqual([100, 0]);
});

test('focuses a tapped field within the gesture, as a phone needs for its keyboard', async () => {
  let focusedInGesture;
  addEventListener('touchend', () => (focusedInGesture = document.activeElement), { once: true });
  await user.touch('touchStart', await game.locate('name'));
  await app.step(1);
  expect(document.activeElement).not.toBe(mirrorOf('textbox', 'Name'));
  await user.touch('touchEnd');
  await soon(() => focusedInGesture).toBe(mirrorOf('textbox', 'Name'));
  await app.step(1);
  expect(await game.focused()).toBe('name');
});
