// main.ts, on the page
import { mount } from 'twinloop';
import type game from './game';

const app = await mount<typeof game>(document.querySelector<HTMLElement>('#view')!, {
  game: () => new Worker(new URL('./game.ts', import.meta.url), { type: 'module' }),
});
await app.game.moveTo(2); // typed
const { tick, frame, particles, gameMs, renderMs, drawCalls } = await app.stats();
await app.dispose();
