import { expect, onTestFinished, test } from 'vitest';
import { mountForTest } from '../../support/browser.js';
import { GltfBuilder, PNG, triangleGltf } from './gltf-builder.js';

const game = () => new Worker(new URL('./loading.game.ts', import.meta.url), { type: 'module' });

test('a game loads the files of a drop, reports a missing texture, and lets its proxy go', async () => {
  const { app, errors } = await mountForTest({ game, width: 16, height: 16 });
  const before = await app.stats();
  const builder = new GltfBuilder().textured('maps\\a.png');
  const drop = new DataTransfer();
  drop.items.add(new File([builder.bin], 'a.bin'));
  drop.items.add(new File([builder.gltf('a.bin')], 'a.gltf'));
  expect(await app.game.show(drop.files)).toEqual([1, 1, 0]);
  await expect.poll(() => errors.length).toBe(1);
  expect(errors.pop().message).toMatch(/^ASSET_MISSING_PART.*a\.png/);

  drop.items.add(new File([PNG], 'a.png'));
  await app.game.show(drop.files);
  expect((await app.stats()).proxies).toBe(before.proxies + 2);
  await app.game.clear();
  expect((await app.stats()).proxies).toBe(before.proxies);
});

test("errors keep their codes through the parser's worker, URLs start from the page, and the world runs on", async () => {
  const base = document.head.appendChild(Object.assign(document.createElement('base'), { href: '/src/' }));
  onTestFinished(() => base.remove());
  const { app } = await mountForTest({ game, width: 16, height: 16, paused: false });
  await expect(app.game.show('tsconfig.base.json')).rejects.toThrow(
    /^ASSET_INVALID.*\d\/src\/tsconfig.base.json is JSON, but not glTF/,
  );
  await expect(app.game.show(triangleGltf().glb().slice(0, 50))).rejects.toThrow(/^ASSET_INVALID.*truncated/);
  await expect(app.game.abort(triangleGltf().glb())).rejects.toThrow(/^ABORTED/);
  expect(await app.game.show(triangleGltf().glb())).toEqual([1, 1, 0]);
  const glb = triangleGltf().glb();
  expect(await app.game.abortParse(glb, glb)).toEqual(['ABORTED', 'loaded', 1]);
  const { tick } = await app.stats();
  await expect.poll(async () => (await app.stats()).tick).toBeGreaterThan(tick);
});
