import { fitLoad } from '../shared/load.js';
import { byId, showProgress } from '../shared/page.js';
import { mountScene } from '../shared/scene.js';
import { showThreads, stallableRenderer } from '../shared/threads.js';
import type game from './game.js';
import { Synth } from './synth.js';

const synth = new Synth();
const app = await mountScene<typeof game>({
  game: () => new Worker(new URL('./game.ts', import.meta.url), { type: 'module' }),
  render: stallableRenderer,
  lights: { directional: 1, point: 1, spot: 0 },
  toneMapping: 'neutral',
  on: {
    loading: ({ share, doing }) => showProgress(share, doing),
    happened: (happening) => synth.play(happening),
    sound(on) {
      synth.enabled = on;
    },
    standing({ phase, score, wave, health }) {
      byId('status').textContent = phase === 'playing' ? `Wave ${wave}     ${score}     ${'♥'.repeat(health)}` : '';
    },
  },
});

byId<HTMLDetailsElement>('help').open = innerWidth > 900 && innerHeight > 500;
showThreads(byId('threads'), app);
await fitLoad(app, (load) => app.game.setLoad(load));
