import { Group } from 'twinloop/game';
import { expect, onTestFinished, test } from 'vitest';
import { isBlue, isGreen, isRed } from '../../support/browser.js';
import { PanelScene, run } from '../widgets/panel-scene.js';

const LASTING = { lifetime: Infinity };
/** A combining mark has the line shaped whole, so each text takes room of its own. */
const plate = (index) => `e\u0301 Player ${index}`;

async function showScore() {
  const scene = new PanelScene();
  const megabytes = scene.watchTextures();
  scene.world.lines.label('Score', [0, 1.5, 0], { color: 'red', fontSize: 20, ...LASTING });
  const score = (await scene.settle()).find(isRed);
  expect(score.count).toBeGreaterThan(40);
  return { scene, lines: scene.world.lines, score, megabytes };
}

/** Each has a sliver in view at the bottom, and takes some 40,000 texels. */
function addHugeLabels(lines, count) {
  const options = { color: 'lime', fontSize: 96, batch: 'huge', ...LASTING };
  for (let index = 0; index < count; index++) lines.label(plate(index), [0, -2.3, 0], options);
}

test('gives no room to labels that are out of view, and draws each as it comes into view', async () => {
  const { scene, lines, score, megabytes } = await showScore();
  const before = megabytes();
  for (let index = 0; index < 2000; index++) {
    lines.label(plate(index), [0, 20 + 10 * index, 0], { color: 'lime', fontSize: 64, ...LASTING });
  }
  expect((await scene.settle()).find(isRed)).toEqual(score);
  expect(megabytes()).toBeLessThan(before + 0.1);
  // Enough to fill the atlas several times.
  for (let index = 0; index < 120; index++) {
    scene.lookFrom([0, 20 + 10 * index, 2], [0, 20 + 10 * index, 0]);
    expect(scene.frame().find(isGreen).count).toBeGreaterThan(300);
  }
  scene.lookFrom([0, 0, 2]);
  expect(scene.frame().find(isRed)).toEqual(score);
  expect(megabytes()).toBeLessThan(before + 0.1);
});

test('grows its atlas for what is in view, and shrinks it afterwards', async () => {
  const { scene, lines, score, megabytes } = await showScore();
  addHugeLabels(lines, 120);
  const crowded = await scene.settle();
  expect(crowded.find(isRed)).toEqual(score);
  expect(crowded.find(isGreen).count).toBeGreaterThan(100);
  expect(megabytes()).toBeGreaterThan(60);
  lines.clear('huge');
  await scene.settle();
  scene.skipTime();
  expect(scene.frame().find(isRed)).toEqual(score);
  expect(megabytes()).toBeLessThan(5);
});

test('shares one atlas with panels, and neither loses text when the other fills it', async () => {
  const { scene, lines, score, megabytes } = await showScore();
  const word = run('word', 4, 60, 'blue');
  const { panel } = await scene.addPanel([word]);
  const text = (await scene.settle()).find(isBlue);
  expect(text.count).toBeGreaterThan(40);
  const unseen = (index) => run(`${index}W`, -20, 400, 'transparent', { font: '600px sans-serif' });
  scene.show(panel, [...Array.from({ length: 24 }, (_, index) => unseen(index)), word]);
  const filledByPanel = await scene.settle();
  expect([filledByPanel.find(isRed), filledByPanel.find(isBlue)]).toEqual([score, text]);
  // The atlas, the painter's scratch target and the panel's page.
  expect(megabytes()).toBeLessThan(16 + 4 + 2);

  addHugeLabels(lines, 120);
  await scene.settle();
  lines.clear('huge');
  scene.show(panel, [word]);
  const filledByLabels = await scene.settle();
  expect([filledByLabels.find(isRed), filledByLabels.find(isBlue)]).toEqual([score, text]);
});

test("keeps the small labels, and names the limit, when those in view outgrow the GPU's largest texture", async () => {
  const scene = new PanelScene();
  const { capabilities } = scene.renderer;
  const { maxTextureSize } = capabilities;
  capabilities.maxTextureSize = 2048;
  onTestFinished(() => Object.assign(capabilities, { maxTextureSize }));
  addHugeLabels(scene.world.lines, 120);
  scene.world.lines.label('Score', [0, 1.5, 0], { color: 'red', fontSize: 20, ...LASTING });
  const picture = await scene.settle();
  expect(Math.min(picture.find(isRed).count, picture.find(isGreen).count)).toBeGreaterThan(40);
  expect(scene.problems.splice(0)).toMatchObject([
    { code: 'LIMIT_REACHED', detail: expect.stringContaining('MAX_TEXTURE_SIZE') },
  ]);
});

test('draws a long shaped line to its end, and wraps none of a longer one round onto the screen', async () => {
  const scene = new PanelScene();
  const { lines } = scene.world;
  lines.label(`${'\u00a0'.repeat(400)}e\u0301`.padStart(403, 'I').padEnd(804, '\u00a0'), [0, 0, 0], {
    color: 'red',
    fontSize: 40,
    ...LASTING,
  });
  const gap = ' '.repeat(400);
  lines.label(`${'M'.repeat(300)}${gap}${'M'.repeat(300)}`, [0, 0, 0], { color: 'lime', fontSize: 128, ...LASTING });
  const picture = await scene.settle();
  expect(picture.find(isRed).count).toBeGreaterThan(80);
  expect(picture.find(isGreen).count).toBe(0);
});

test("keeps labels, lines and screen panels at their size in a part of the host's canvas", async () => {
  const { scene, lines, score } = await showScore();
  await scene.addPanel([], { space: 'screen', anchor: [1, 1], drawSize: [10, 10], background: 'blue' });
  scene.renderer.setViewport(8, 16, 72, 48);
  scene.camera.aspect = 72 / 48;
  scene.camera.updateProjectionMatrix();
  lines.clear();
  lines.label('Score', [0, 1, 0], { color: 'red', fontSize: 20, ...LASTING });
  lines.line([-1, -1, 0], [1, -1, 0], { color: 'lime', thickness: 4, ...LASTING });
  const picture = await scene.settle();
  const { count, left, top } = picture.find(isRed);
  expect([count, left, top]).toEqual([score.count, score.left - 4, score.top + 32]);
  expect(picture.find(isGreen)).toMatchObject({ top: 66, bottom: 70 });
  expect(picture.find(isBlue)).toMatchObject({ left: 70, right: 80, top: 70, bottom: 80 });
});

test('gives back the GPU memory of one tick of very many lines', async () => {
  const scene = new PanelScene();
  const megabytes = scene.watchTextures();
  const { bufferData } = scene.spyOnGl('bufferData');
  let count = 1;
  scene.world.onTick(() => scene.world.lines.segments(new Float32Array(6 * count).fill(1e3)));
  for (count of [1, 200_000, 1]) {
    scene.tick();
    await scene.settle();
    expect(megabytes() > 4).toBe(count > 1);
  }
  await expect.poll(() => bufferData.mock.lastCall[1].byteLength, { timeout: 20_000 }).toBeLessThan(2 ** 16);
});

test('follows the arc of a component whose parent turns', async () => {
  const scene = new PanelScene();
  const [arm, hand] = [new Group(), new Group()];
  hand.position.x = 1.5;
  scene.world.add(arm.add(hand));
  scene.world.lines.label('o', hand, { color: 'red', fontSize: 20, ...LASTING });
  const { x, y } = (await scene.settle()).find(isRed);
  arm.rotation.z = Math.PI / 2;
  scene.tick();
  const halfway = scene.frame(0.5).find(isRed);
  // The radius is 36 pixels. A straight line would put it at 18 on each axis.
  expect([halfway.x - x + 36, y - halfway.y]).toEqual([25.5, 25.5].map((pixels) => expect.closeTo(pixels, -0.3)));
});
