import { mount } from 'twinloop';
import { showProblem } from '../shared/page.js';
import type game from './game.js';

async function start(): Promise<void> {
  const app = await mount<typeof game>(document.getElementById('view') as HTMLElement, {
    game: () => new Worker(new URL('./game.ts', import.meta.url), { type: 'module' }),
  });
  app.onError(showProblem);
  const swarm = document.getElementById('swarm') as HTMLInputElement;
  swarm.onchange = () => app.game.showSwarm(swarm.checked);
}

start().catch(showProblem);
