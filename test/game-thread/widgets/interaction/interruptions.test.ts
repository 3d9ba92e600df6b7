import {
  button,
  checkbox,
  column,
  createWorld,
  drawing,
  dropdown,
  Panel,
  row,
  scrollView,
  slider,
  text,
  textField,
  widgetInput,
} from 'twinloop/game';
import { expect, test, vi } from 'vitest';

/** A panel whose pixels are the canvas's. */
async function show(children, options = {}) {
  const world = createWorld();
  world.resize(400, 400);
  const updates = [];
  world.input.request = ({ update }) => updates.push(update);
  const content = column(options, children);
  const panel = world.add(new Panel({ content, space: 'screen', anchor: [0, 0], drawSize: [300, 300] }));
  await world.fence();
  const point = (x, y, buttons = 0) => world.sendInput({ type: 'pointer', id: 1, kind: 'mouse', x, y, buttons });
  const key = (code, more) => world.sendInput({ type: 'key', code, down: true, ...more });
  const mirrored = () => updates.splice(0).flatMap((update) => update?.widgets ?? []);
  return { world, panel, point, key, mirrored, ui: widgetInput(world) };
}

const lines = (count) => Array.from({ length: count }, (_, index) => text(`${index}`));
const fail = () => JSON.parse('?');

test('ends a drag whose handler throws at the release', async () => {
  const volume = slider({ max: 100, step: 1 });
  const { point } = await show([volume]);
  point(11, 10, 1);
  volume.set({ onChange: fail });
  expect(() => point(150, 10, 0)).toThrow(SyntaxError);
  point(280, 10);
  expect([volume.value, volume.pressed]).toEqual([50, false]);
});

test('hovers and clicks the next control after a drawing has thrown at being left', async () => {
  const go = button({ label: 'Go' });
  const { point } = await show([drawing({ height: 50, onPointer: ({ type }) => type === 'leave' && fail() }), go]);
  point(10, 10);
  expect(() => point(10, 60)).toThrow(SyntaxError);
  expect(go.hovered).toBe(true);
});

test('moves the focus whole although the scroll that shows it throws', async () => {
  const [quality, last] = [dropdown({ options: ['a'] }), button()];
  const { ui } = await show([quality, scrollView({ height: 60, onScroll: fail }, [...lines(9), last])]);
  ui.click(quality);
  expect(() => ui.focusNext()).toThrow(SyntaxError);
  expect([ui.focused === last, quality.expanded]).toEqual([true, false]);
});

test('gives a drawing the wheel, and the game the turns that it declines', async () => {
  const onPointer = vi.fn(({ deltaY }) => deltaY > 0);
  const { world, point } = await show([drawing({ height: 50, onPointer })]);
  point(10, 10);
  for (const y of [30, -7]) world.sendInput({ type: 'wheel', x: 0, y });
  world.step();
  expect(onPointer.mock.calls.map(([{ type }]) => type)).toEqual(['enter', 'wheel', 'wheel']);
  expect(world.input.wheel.y).toBe(-7);
});

test.each([
  ['disabled', (pad) => pad.set({ disabled: true })],
  ['hidden', (pad) => pad.set({ visible: false })],
  ['removed', (pad) => pad.removeFromParent()],
  ['taken out of the world', (_, panel) => panel.world.remove(panel)],
])('cancels the drag of a drawing that is %s', async (_, interrupt) => {
  const heard = [];
  const pad = drawing({ height: 50, onPointer: ({ type }) => heard.push(type) > 0 });
  const { panel, point } = await show([pad]);
  point(10, 10, 1);
  interrupt(pad, panel);
  point(20, 10, 1);
  point(20, 90, 0);
  expect(heard).toEqual(['enter', 'down', 'cancel', 'leave']);
});

test('hovers again over a control that was moved to another parent under the pointer', async () => {
  const go = button({ label: 'Go' });
  const { world, panel, point } = await show([go]);
  point(10, 10);
  panel.content.add(column({}, [go.removeFromParent()]));
  world.step();
  expect(go.hovered).toBe(true);
});

test('keeps an open list inside a panel that shrinks, and open when its options are set unchanged', async () => {
  const quality = dropdown({ options: [...'abcde'] });
  const { world, panel, ui } = await show([quality]);
  ui.click(quality);
  quality.set({ options: [...'abcde'] });
  panel.set({ drawSize: [300, 160] });
  world.step();
  const { y, height } = quality.children[0].bounds;
  expect([y >= 0, y + height <= 160]).toEqual([true, true]);
});

test('closes a list whose dropdown scrolls out of sight', async () => {
  const quality = dropdown({ options: ['a', 'b'] });
  const view = scrollView({ height: 100 }, [quality, ...lines(20)]);
  const { world, ui } = await show([row({ height: 100 }), view]);
  ui.click(quality);
  const isOpenAt = (offset) => {
    view.offset = offset;
    world.step();
    return quality.expanded;
  };
  expect([10, 60].map(isOpenAt)).toEqual([true, false]);
});

test('opens a list as wide as its longest option, within the panel', async () => {
  const language = dropdown({
    options: ['English', '简体中文（中国大陆）'],
    width: 100,
    alignSelf: 'end',
  });
  const { ui } = await show([language]);
  ui.click(language);
  const { x, width } = language.children[0].bounds;
  expect([width > 200, x + width]).toEqual([true, 300]);
});

test('goes to the end of a log that grew while it was hidden', async () => {
  const log = scrollView({ height: 100 }, lines(2));
  const tab = column({}, [log]);
  const { world } = await show([tab]);
  tab.set({ visible: false });
  log.content.add(...lines(8));
  log.offset = Infinity;
  world.step();
  tab.set({ visible: true });
  expect(log.offset).toBe(160);
});

test('does not press a control with the repeats of a key that is held', async () => {
  const [sound, volume] = [checkbox(), slider({ max: 9, step: 1 })];
  const { key } = await show([sound, volume]);
  for (const [control, code] of [
    [sound, 'Space'],
    [volume, 'ArrowRight'],
  ]) {
    control.focus();
    key(code);
    key(code, { repeat: true });
  }
  expect([sound.checked, volume.value]).toEqual([true, 2]);
});

test('cuts what is new to fit maxLength, also when it was composed, and never the text after it', async () => {
  const name = textField({ value: '山田', maxLength: 4 });
  await show([name]);
  name.applyEdit({ value: '山たなかさ田', selectionStart: 5, selectionEnd: 5, composition: [1, 5] });
  expect(name.value).toBe('山たなかさ田');
  name.applyEdit({ value: '山たなかさ田', selectionStart: 5, selectionEnd: 5 });
  expect(name.edit).toMatchObject({ value: '山たな田', selectionEnd: 3 });
});

test('stops the keyboard at a scroll view that overflows and holds no control', async () => {
  const views = [lines(1), lines(9), [button(), ...lines(9)]].map((inner) => scrollView({ height: 60 }, inner));
  const { world, ui, key, mirrored } = await show(views);
  const stops = () => mirrored().flatMap(({ role, disabled }) => (role === 'group' ? [!disabled] : []));
  expect(stops()).toEqual([false, true, false]);
  ui.click(views[1]);
  expect(ui.focused).toBeUndefined();
  ui.focusNext();
  key('End');
  key('ArrowDown');
  world.step();
  expect([ui.focused === views[1], views[1].offset, world.input.keys.pressed('ArrowDown')]).toEqual([true, 174, false]);
  views[0].content.add(...lines(9));
  world.step();
  expect(stops()).toEqual([true]);
});

test('mirrors a label once it has come to rest, a live one at once, and a running clock never', async () => {
  const [status, clock] = [text('Loading'), text('0')];
  const notice = text('');
  const { world, mirrored } = await show([status, clock, notice]);
  mirrored();
  status.text = 'Ready';
  world.onTick(() => (clock.text = `${Math.floor(world.time)}`));
  world.step(600);
  expect(mirrored().map(({ name }) => name)).toEqual(['Ready']);
  notice.set({ live: true, text: 'Saved' });
  world.step();
  expect(mirrored()).toMatchObject([{ name: 'Saved', live: true }]);
});

test('refuses to turn a scroll view, or to reveal what is outside it', async () => {
  const [view, outside] = [scrollView({ height: 60 }, lines(9)), text('a')];
  await show([view, outside]);
  expect(() => view.set({ horizontal: true, height: 10 })).toThrow(/^INVALID_STATE.*horizontal/);
  expect(() => view.reveal(outside)).toThrow(/^INVALID_STATE.*inside it/);
  expect([view.offset, view.set({ horizontal: false }).options.height]).toEqual([0, 60]);
});
