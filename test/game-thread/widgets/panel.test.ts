import fc from 'fast-check';
import { Ray, Vector3 } from 'three';
import { column, createWorld, defineMaterial, image, Panel, Texture, text } from 'twinloop/game';
import { expect, test, vi } from 'vitest';

async function watchPanel(options) {
  const world = createWorld();
  const panel = world.add(new Panel(options));
  await world.fence();
  const send = vi.spyOn(panel.link, 'send');
  const nextMessages = () => {
    send.mockClear();
    world.step();
    return send.mock.calls.flat();
  };
  return { world, panel, nextMessages };
}

test('sends one item for one label, and lays out and sends nothing if it is unchanged, moves or bends', async () => {
  const labels = ['a', 'b', 'c'].map((label) => text(label));
  const { panel, nextMessages } = await watchPanel({ content: column({}, labels) });
  const layOut = vi.spyOn(panel.tree.layout, 'update');
  labels[0].text = 'a';
  panel.set({ opacity: 1, arc: 1 }).position.x = 3;
  expect(nextMessages()).toEqual([]);
  expect(layOut).not.toHaveBeenCalled();

  labels[1].text = 'old';
  labels[1].text = 'new';
  expect(nextMessages()).toEqual([{ drawList: [[expect.any(Number), expect.objectContaining({ text: 'new' })]] }]);

  panel.set({ pivot: [0, 1], blend: 'masked' });
  expect(nextMessages()).toEqual([{ state: expect.objectContaining({ pivot: [0, 1], blend: 'masked' }) }]);
});

test('sends everything to a new proxy', async () => {
  const { panel, nextMessages } = await watchPanel({ twoSided: true, content: text('kept') });
  panel.link.forgetProxy();
  const [{ state, drawList }] = nextMessages();
  expect(state.twoSided).toBe(true);
  expect(drawList.flatMap(([, item]) => item.text ?? [])).toEqual(['kept']);
});

test('keeps a redraw and its images through a full heap, and gives a new proxy what it last redrew', async () => {
  const label = text('first');
  const content = column({}, [label]);
  const { world, panel, nextMessages } = await watchPanel({ manualRedraw: true, content });
  const shown = ([{ drawList }]) =>
    drawList.flatMap(([, item]) => item?.text ?? (item?.kind === 'image' ? 'image' : []));
  const { components } = world.stats();
  const texture = new Texture({ bytes: new Uint8Array(8) });
  label.text = 'second';
  content.add(image(texture), image(texture));
  panel.redraw();
  panel.link.send.mockImplementationOnce(() => panel.link.allocate(2 * panel.link.heap.limitBytes, 'a test'));
  expect(() => world.step()).toThrow(/^HEAP_FULL/);
  const messages = nextMessages();
  expect([messages[0].redraw, shown(messages).sort()]).toEqual([true, ['image', 'image', 'second']]);

  content.clear().add(text('third'));
  expect(nextMessages()).toEqual([]);
  panel.link.forgetProxy();
  expect(shown(nextMessages()).sort()).toEqual(['image', 'image', 'second']);
  panel.redraw();
  expect([shown(nextMessages()), world.stats().components]).toEqual([['third'], components]);
});

test('follows the desired size of its content, or the size of the canvas', async () => {
  const content = column({ width: 128, height: 64 });
  const { world, panel, nextMessages } = await watchPanel({ drawSize: 'content', content });
  expect(panel.size).toEqual([128, 64]);
  content.set({ width: 256 });
  expect(nextMessages()).toMatchObject([{ state: { size: [256, 64], width: 0.5, height: 0.125 } }]);
  expect(panel.set({ drawSize: [300, 'content'] }).size).toEqual([300, 64]);

  panel.set({ drawSize: 'canvas' });
  world.step();
  world.resize(640, 480);
  expect(nextMessages()).toMatchObject([{ state: { size: [640, 480] } }]);
  expect(panel.tree.width).toBe(640);
});

test('maps a pixel to a point and back on any arc, in any pose', async () => {
  const { panel } = await watchPanel({ drawSize: [400, 100], width: 3, pivot: [0.2, 1] });
  panel.position.set(1e6, 2, -3);
  panel.rotation.set(0.3, 1, -0.4);
  panel.scale.set(2, 0.5, 1.5);
  const share = fc.double({ min: 0.001, max: 0.999, noNaN: true });
  const arc = fc.oneof(
    share.map((turn) => (turn - 0.5) * 4 * Math.PI),
    fc.constantFrom(0, 1e-12, -1e-8, 1e-5),
  );
  const property = fc.property(arc, share, share, (angle, u, v) => {
    panel.set({ arc: angle });
    const point = panel.pixelToWorld(u * 400, v * 100);
    const across = panel.pixelToWorld(u * 400 + 1, v * 100).sub(point);
    const normal = panel
      .pixelToWorld(u * 400, v * 100 + 1)
      .sub(point)
      .cross(across)
      .normalize();
    const hit = panel.hitRay(new Ray(point.clone().addScaledVector(normal, 0.1), normal.clone().negate()));
    expect([hit.x, hit.y, hit.distance]).toEqual([u * 400, v * 100, 0.1].map((value) => expect.closeTo(value, 4)));
  });
  fc.assert(property, { seed: 8 });
});

test('hits the far side of a cylinder through its back, unless it is two-sided', async () => {
  const { panel } = await watchPanel({ drawSize: [360, 100], width: 2 * Math.PI, arc: 2 * Math.PI });
  const ray = new Ray(new Vector3(5, 0, 1), new Vector3(-1, 0, 0));
  expect(panel.hitRay(ray)).toMatchObject({ x: expect.closeTo(90), distance: expect.closeTo(6) });
  expect(panel.set({ twoSided: true }).hitRay(ray)).toMatchObject({
    x: expect.closeTo(270),
    distance: expect.closeTo(4),
  });
});

test('misses past its edges, but carries a drag on beyond them', async () => {
  const { panel } = await watchPanel({ drawSize: [100, 100], width: 1 });
  const ray = new Ray(new Vector3(1, 2, 5), new Vector3(0, 0, -1));
  expect(panel.hitRay(ray)).toBeUndefined();
  expect(panel.hitRay(ray, true)).toMatchObject({ x: 150, y: -150 });
  // This ray passes the cylinder, a quarter turn from its middle.
  expect(panel.set({ arc: -Math.PI }).hitRay(ray, true).x).toBeCloseTo(100);
});

test('gives back its heap, its materials and its images when it is removed', async () => {
  const world = createWorld();
  const texture = new Texture({ pixels: new Uint8Array(4), width: 1, height: 1 });
  const panel = new Panel({ content: column({}, [image(texture)]) });
  panel.content.add(image(panel.texture));
  const cycle = async () => {
    world.add(panel);
    await world.fence();
    const { components } = world.stats();
    world.remove(panel);
    world.step(2);
    return { taken: components - world.stats().components, heap: world.stats().heapUsedBytes };
  };
  const first = await cycle();
  expect(first.taken).toBeGreaterThan(3);
  expect(await cycle()).toEqual(first);
});

test('refuses content that has a parent', () => {
  const inner = text('');
  column({}, [inner]);
  expect(() => new Panel({ content: inner })).toThrow(/INVALID_STATE/);
});

test.each([
  [/INVALID_ARGUMENT: arc, in radians, must be/, { arc: 90 }],
  [/drawSize\[1\] must be/, { drawSize: [64, 100_000] }],
  [/drawSize must be/, { drawSize: 512 }],
  [/width must be/, { width: NaN }],
  [/anchor must be/, { anchor: 'top' }],
  [/faceCamera must be/, { faceCamera: 'yes' }],
  [/background must be/, { background: 'blurple' }],
  [/no option "curve"/, { curve: 1 }],
])('refuses a bad setting, and changes nothing: %s', async (message, change) => {
  const { panel, nextMessages } = await watchPanel({});
  expect(() => new Panel(change)).toThrow(message);
  expect(() => panel.set({ opacity: 0.5, ...change })).toThrow(message);
  expect(panel.settings.opacity).toBe(1);
  expect(nextMessages()).toEqual([]);
});

test('holds its material only while it has it in a world, and is hit as before', async () => {
  const [first, second] = ['first', 'second'].map((name) => defineMaterial({ name }));
  const { world, panel } = await watchPanel({ arc: 2, material: first });
  const held = () =>
    [...world.shaders.materials].map(({ material }) => material.name).filter((name) => name !== 'panel');
  const ray = new Ray(new Vector3(0.3, 0.1, 5), new Vector3(0, 0, -1));
  expect(panel.hitRay(ray)).toEqual(new Panel({ arc: 2 }).hitRay(ray));
  panel.material = second;
  expect(() => panel.set({ space: 'screen' })).toThrow(/screen space takes no material/);
  expect(() => panel.set({ material: defineMaterial({ factories: ['mesh'] }) })).toThrow(/Add "panel"/);
  expect([held(), panel.settings.space, panel.material.name]).toEqual([['second'], 'world', 'second']);
  world.remove(panel);
  expect(held()).toEqual([]);
  panel.material = first;
  world.add(panel);
  expect(held()).toEqual(['first']);
  panel.material = undefined;
  expect(held()).toEqual([]);
});
