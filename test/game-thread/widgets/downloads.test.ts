import { once } from 'node:events';
import { createServer } from 'node:http';
import { column, createWorld, image, loadFont, Panel, unloadFont } from 'twinloop/game';
import { expect, it, onTestFinished } from 'vitest';

/** A world with a panel, and a server that answers only when the test does. */
async function setUp() {
  const server = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, 'listening');
  const world = createWorld();
  const content = column();
  const panel = world.add(new Panel({ content }));
  await world.fence();
  const asked = once(server, 'request').then(([, response]) => response);
  return { world, panel, content, asked, url: `http://127.0.0.1:${server.address().port}/file` };
}

it.each([
  ['is given no texture', ({ picture }) => picture.set({ texture: undefined })],
  ['is removed', ({ picture }) => picture.removeFromParent()],
  ['leaves with its panel', ({ world, panel }) => world.remove(panel)],
])('ends the download of an image that %s, and holds no fence for it', async (_, drop) => {
  const { world, panel, content, asked, url } = await setUp();
  const picture = image(url);
  content.add(picture);
  const closed = once(await asked, 'close');
  drop({ world, panel, picture });
  await Promise.all([world.fence(), closed]);
  expect(world.problems).toEqual([]);
});

it.each([
  ['itself', ({ picture }, visible) => picture.set({ visible })],
  ['with its container', ({ content }, visible) => content.set({ visible })],
  ['with its panel', ({ panel }, visible) => (panel.visible = visible)],
])('holds no fence for an image while it is hidden %s', async (_, show) => {
  const { world, panel, content, asked, url } = await setUp();
  const picture = image(url);
  content.add(picture);
  const response = await asked;
  show({ panel, content, picture }, false);
  await world.fence();
  show({ panel, content, picture }, true);
  response.end('pixels');
  await world.fence();
  expect(picture.texture).toBeDefined();
});

it('goes on with the download of an image that is moved', async () => {
  const { world, content, asked, url } = await setUp();
  const picture = image(url);
  content.add(picture);
  const response = await asked;
  content.clear().add(picture);
  response.end('pixels');
  await world.fence();
  expect(picture.texture).toBeDefined();
});

it('ends the download of a font that is unloaded', async () => {
  const { world, asked, url } = await setUp();
  const loaded = loadFont(world, 'Some', url);
  const closed = once(await asked, 'close');
  unloadFont(world, 'Some');
  await Promise.all([world.fence(), closed]);
  expect([await loaded, world.problems]).toEqual([false, []]);
});
