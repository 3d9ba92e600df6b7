import { expect, test } from 'vitest';
import { createCells } from '../../../src/render-thread/skeletal/clip-cells.js';
import { ImpostorAtlas } from '../../../src/render-thread/skeletal/impostors/impostor-atlas.js';
import { ATLAS_SIZE, PICTURE } from '../../../src/render-thread/skeletal/impostors/picture.js';
import { PictureCache } from '../../../src/render-thread/skeletal/impostors/picture-cache.js';

const cells = createCells(Array.from({ length: 61 }, (_, frame) => frame / 60));
const CLIP = {
  clip: 1,
  firstFrame: 9,
  frameCount: 61,
  duration: 1,
  cells,
  longestMove: 0.04,
  girth: 0.8,
  bottom: 0,
  top: 2,
};

function createCache(mostQueued) {
  const frameTasks = new Set();
  const atlas = new ImpostorAtlas({ frameTasks });
  const cache = new PictureCache(atlas, mostQueued);
  const nextFrame = () => {
    cache.finishQueue();
    atlas.noteChoice();
    for (const task of frameTasks) task();
  };
  return { atlas, cache, nextFrame };
}

/** Evenly spread. */
function sightOf(index) {
  const [seconds, size, around, above] = [0.618034, 0.754877, 0.56984, 0.414214].map((step) => (index * step) % 1);
  return { seconds, texels: 2 + size * 44, azimuth: (around * 2 - 1) * Math.PI, elevation: (above - 0.5) * Math.PI };
}

test('gives pictures within the error, in cells of their own, and no more once the atlas is full', () => {
  const { cache, nextFrame } = createCache(2000);
  const pictures = new Set();
  let worst = 0;
  for (let round = 0; round < 6; round++, nextFrame()) {
    for (let index = 0; index < 8000; index++) {
      const sight = sightOf(index);
      const { seconds, texels, azimuth, elevation } = sight;
      const values = cache.find(CLIP, sight)?.values;
      if (!values) continue;
      pictures.add(values);
      const turn = Math.abs(Math.sin(values[PICTURE.azimuth] - azimuth));
      const tilt = Math.abs(values[PICTURE.elevation] - elevation);
      const frames = Math.abs(values[PICTURE.subject] - CLIP.firstFrame - seconds * 60);
      const metres = Math.max(turn * CLIP.girth, tilt * CLIP.girth, (frames - 0.5) * CLIP.longestMove);
      worst = Math.max(worst, (metres * texels) / 2, texels / values[PICTURE.cellSize]);
    }
    if (round === 5) expect(cache.queue.pictures).toEqual([]);
  }
  expect([pictures.size > 2000, worst <= 1]).toEqual([true, true]);
  const used = new Uint8Array(ATLAS_SIZE ** 2);
  for (const { [PICTURE.corner]: corner, [PICTURE.cellSize]: size } of pictures) {
    for (let y = 0; y < size; y += 8) for (let x = 0; x < size; x += 8) used[corner + y * ATLAS_SIZE + x]++;
  }
  expect(used.some((count) => count > 1)).toBe(false);
});

test('queues a few pictures a frame, keeps those in use, and frees the atlas after the last', () => {
  const { atlas, cache, nextFrame } = createCache(3);
  for (let index = 0; index < 10; index++) expect(cache.find(CLIP, sightOf(index))).toBeUndefined();
  expect(cache.queue.pictures).toHaveLength(3);
  let missed = 0;
  for (let frame = 0; frame < 1000; frame++) {
    nextFrame();
    if (!cache.find(CLIP, sightOf(0))) missed++;
  }
  const tooLarge = { ...sightOf(0), texels: 47 };
  expect([missed, cache.find(CLIP, sightOf(1)), cache.find(CLIP, tooLarge)]).toEqual([0, undefined, undefined]);
  for (let frame = 0; frame < 700; frame++) nextFrame();
  expect(atlas.target).toBeUndefined();
});
