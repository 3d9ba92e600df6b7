// main.ts disposes its app at once. This page holds a game still, so that its picture can be checked.
import { mount } from 'twinloop';

const games = {
  '?readme': () => new Worker(new URL('./readme.ts', import.meta.url), { type: 'module' }),
  '?sparks': () => new Worker(new URL('./game.ts', import.meta.url), { type: 'module' }),
  '?crowd': () => new Worker(new URL('./crowd.ts', import.meta.url), { type: 'module' }),
  '?model': () => new Worker(new URL('./model.ts', import.meta.url), { type: 'module' }),
  '?levels': () => new Worker(new URL('./levels.ts', import.meta.url), { type: 'module' }),
  '?panel': () => new Worker(new URL('./panel.ts', import.meta.url), { type: 'module' }),
  '?three': () => new Worker(new URL('./uses-three.ts', import.meta.url), { type: 'module' }),
};
const render = () => new Worker(new URL('./render.ts', import.meta.url), { type: 'module' });

const workers =
  location.search === '?own-renderer'
    ? { game: games['?sparks'], render }
    : { game: games[location.search as keyof typeof games] };
const options = { ...workers, data: location.hash.slice(1), paused: true, antialias: false, shadows: { mapSize: 256 } };
// WebKit tells nobody of a top-level await that rejects.
const app = await mount(document.querySelector<HTMLElement>('#view')!, options).catch(reportError);
Object.assign(window, { app });
