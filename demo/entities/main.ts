import { mount } from 'twinloop';
import { showProblem } from '../shared/page.js';
import type game from './game.js';
import { SOCKET_PATH } from './protocol.js';

const NO_SERVER = 'There is no feed. It comes from the server that `npm start` runs, to pages on the same machine.';
const element = <Found extends HTMLElement>(id: string) => document.getElementById(id) as Found;

async function start(): Promise<void> {
  const app = await mount<typeof game>(element('view'), {
    game: () => new Worker(new URL('./game.ts', import.meta.url), { type: 'module' }),
    data: { url: location.origin.replace(/^http/, 'ws') + SOCKET_PATH },
  });
  app.onError(showProblem);
  app.on('connected', (connected) => showProblem(connected ? undefined : NO_SERVER));
  const smooth = element<HTMLInputElement>('smooth');
  smooth.onchange = () => app.game.setSmooth(smooth.checked);
  setInterval(async () => {
    const [{ entities, packets }, { drawCalls, gameMs, renderMs }] = await Promise.all([
      app.game.report(),
      app.stats(),
    ]);
    element('entities').textContent = entities.toLocaleString('en');
    element('packets').textContent = String(packets);
    element('draws').textContent = String(drawCalls);
    element('times').textContent = `${gameMs.toFixed(2)} ms, ${renderMs.toFixed(2)} ms`;
  }, 500);
}

start().catch(showProblem);
