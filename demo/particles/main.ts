import { byId } from '../shared/dom.js';
import { showFigures } from '../shared/figures.js';
import { fitLoad } from '../shared/load.js';
import { mountScene } from '../shared/scene.js';
import type game from './game.js';

const app = await mountScene<typeof game>({
  game: () => new Worker(new URL('./game.ts', import.meta.url), { type: 'module' }),
  antialias: false,
});
await fitLoad(app, (load) => app.game.setLoad(load));
const gpu = byId<HTMLInputElement>('gpu');
gpu.oninput = () => app.game.simulateOnGpu(gpu.checked);
showFigures(async () => {
  const { particles, gameMs, renderMs } = await app.stats();
  return { Particles: particles, 'Tick, ms': gameMs, 'Frame, ms': renderMs };
});
