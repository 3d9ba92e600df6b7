import { mount } from 'twinloop';

const game = () => new Worker(new URL('../fixtures/box.game.ts', import.meta.url), { type: 'module' });
const render = () => new Worker(new URL('../fixtures/box.render.ts', import.meta.url), { type: 'module' });

/** Mounts a small app, and aborts it when its workers have sent `messages` messages. */
globalThis.mountBox = (messages = Infinity) => {
  const controller = new AbortController();
  const counted = (create) => () => {
    const worker = create();
    worker.addEventListener('message', () => --messages === 0 && controller.abort());
    return worker;
  };
  const container = document.body.appendChild(document.createElement('div'));
  container.style.width = '32px';
  const options = { antialias: false, shaderCache: false, paused: true, signal: controller.signal };
  return mount(container, { game: counted(game), render: counted(render), ...options });
};
