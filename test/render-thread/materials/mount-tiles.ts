import { mountForTest } from '../../support/browser.js';

export const tilesGame = () => new Worker(new URL('./tiles.game.ts', import.meta.url), { type: 'module' });

/** A 64 pixel view of x and y from -2 to 2. `at` reads the colour at a point of a picture in those units. */
export async function mountTiles(options = {}) {
  const mounted = await mountForTest({
    width: 64,
    height: 64,
    lights: { directional: 1, point: 0, spot: 0 },
    shadows: false,
    game: tilesGame,
    render: () => new Worker(new URL('./tiles.render.ts', import.meta.url), { type: 'module' }),
    ...options,
  });
  const { app } = mounted;
  const screenshot = async () => {
    await app.fence();
    return mounted.picture();
  };
  return { ...mounted, game: app.game, screenshot, links: () => app.game.ask('links') };
}

export const at = (picture, x, y) => picture.at(32 + x * 16, 32 - y * 16);
