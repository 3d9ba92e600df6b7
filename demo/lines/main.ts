import { mount } from 'twinloop';
import { byId, showProblem } from '../shared/page.js';
import type game from './game.js';

async function start(): Promise<void> {
  const app = await mount<typeof game>(byId('view'), {
    game: () => new Worker(new URL('./game.ts', import.meta.url), { type: 'module' }),
  });
  app.onError(showProblem);
  const swarm = byId<HTMLInputElement>('swarm');
  swarm.onchange = () => app.game.showSwarm(swarm.checked);
}

start().catch(showProblem);
