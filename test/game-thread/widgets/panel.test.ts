import { BoxWidget, createWorld, Panel, TextWidget } from 'twinloop/game';
import { expect, test, vi } from 'vitest';

function watchPanel(options) {
  const world = createWorld();
  const panel = world.add(new Panel(options));
  world.step();
  const send = vi.spyOn(panel.link, 'send');
  const nextMessages = () => {
    send.mockClear();
    world.step();
    return send.mock.calls.flat();
  };
  return { world, panel, nextMessages };
}

test('sends only the items that changed, and nothing for a panel that is unchanged or only moves', () => {
  const labels = ['a', 'b', 'c'].map((text) => new TextWidget(text, { x: 5 }));
  const box = new BoxWidget({}, labels.slice(1));
  const { panel, nextMessages } = watchPanel({ content: [labels[0], box] });
  labels[0].text = 'a';
  labels[1].set({ x: 5 });
  panel.position.x = 3;
  expect(nextMessages()).toEqual([]);

  labels[1].text = 'old';
  labels[1].text = 'new';
  expect(nextMessages()).toMatchObject([{ state: undefined, drawList: { length: 5, items: [[3, { text: 'new' }]] } }]);

  box.set({ x: 10 }).remove(labels[2]);
  expect(nextMessages()[0].drawList).toMatchObject({
    length: 4,
    items: [
      [2, { x: 10 }],
      [3, { x: 15 }],
    ],
  });

  panel.set({ arc: 1 });
  expect(nextMessages()).toMatchObject([{ state: { shape: { arc: 1, height: 0.5 } }, drawList: undefined }]);
});

test('sends everything to a new proxy', () => {
  const { panel, nextMessages } = watchPanel({ arc: 2, content: [new TextWidget('kept')] });
  panel.link.forgetProxy();
  const [{ state, drawList }] = nextMessages();
  expect(state.shape.arc).toBe(2);
  expect(drawList.items.map(([, item]) => item.text)).toEqual([undefined, 'kept']);
});

test('gives back its heap and its materials when it is removed', () => {
  const world = createWorld();
  const cycle = () => {
    const panel = world.add(new Panel());
    world.step();
    panel.set({ blend: 'masked', twoSided: true });
    world.step();
    world.remove(panel);
    world.step(2);
    const { heapUsedBytes, components } = world.stats();
    return { heapUsedBytes, components };
  };
  expect(cycle()).toEqual(cycle());
});

test('refuses a widget with two parents, or inside itself', () => {
  const inner = new BoxWidget();
  const outer = new BoxWidget({}, [inner]);
  expect(() => new Panel({ content: [inner] })).toThrow(/INVALID_STATE.*has a parent/);
  expect(() => inner.add(outer)).toThrow(/INVALID_STATE.*inside itself/);
  outer.remove(inner);
  expect(new Panel({ content: [inner] }).root.children).toEqual([inner]);
});

test.each([
  [/arc, in radians, must be/, { arc: 90 }],
  [/drawSize\[1\] must be/, { drawSize: [64, 100_000] }],
  [/drawSize must be/, { drawSize: 512 }],
  [/width must be/, { width: NaN }],
  [/background must be/, { background: 'blurple' }],
  [/no option "curve"/, { curve: 1 }],
])('refuses a bad setting, and changes nothing: %s', (message, change) => {
  const { panel, nextMessages } = watchPanel({});
  expect(() => new Panel(change)).toThrow(message);
  expect(() => panel.set({ opacity: 0.5, ...change })).toThrow(message);
  expect(panel.settings.opacity).toBe(1);
  expect(nextMessages()).toEqual([]);
});

test.each([
  [/text must be a string/, () => new TextWidget(7)],
  [/at most 10000 characters/, () => new TextWidget('x'.repeat(10_001))],
  [/size must be/, () => new TextWidget('', { size: 0 })],
  [/no option "fontSize"/, () => new TextWidget('', { fontSize: 9 })],
  [/a child must be a widget/, () => new BoxWidget({}, ['text'])],
  [/children must be an array/, () => new Panel({ content: new TextWidget('') })],
])('refuses a bad widget: %s', (message, create) => {
  expect(create).toThrow(message);
});
