import { mountForTest } from '../../support/browser.js';

/** Mounts an empty scene. `screenshot` waits for the changes so far, and gives the picture. */
export async function mountLit(options = {}) {
  const mounted = await mountForTest({
    game: () => new Worker(new URL('./lit.game.ts', import.meta.url), { type: 'module' }),
    render: () => new Worker(new URL('./lit.render.ts', import.meta.url), { type: 'module' }),
    ...options,
  });
  const { app, picture } = mounted;
  const screenshot = async () => {
    await app.fence();
    return picture();
  };
  const colorAt = async (shot, point) => shot.at(...(await app.game.pixelOf(point)));
  return { ...mounted, game: app.game, screenshot, colorAt };
}

/** A box that hangs over a floor, seen from above and in front. */
export async function addYard(game, { builtIn = false } = {}) {
  if (builtIn) {
    await game.add('floor', 'Block', { size: [40, 1, 40] }, [0, -0.5, 0]);
    await game.add('box', 'Block', {}, [0, 1.5, 0]);
  } else {
    await game.add('floor', 'Solid', { shape: 'floor' });
    await game.add('box', 'Solid', { shape: 'box', color: '#ff4040' }, [0, 1.5, 0]);
  }
  await game.move('camera', [0, 6, 7]);
  await game.lookAt('camera', [0, 0, 0]);
}
