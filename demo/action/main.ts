import { mountScene } from '../shared/scene.js';
import type game from './game.js';

await mountScene<typeof game>({
  game: () => new Worker(new URL('./game.ts', import.meta.url), { type: 'module' }),
  lights: { directional: 1, point: 3, spot: 0 },
  toneMapping: 'neutral',
});
