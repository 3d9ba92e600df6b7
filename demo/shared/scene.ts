import { type App, type MountOptions, mount } from 'twinloop';
import { byId, showProblem, showProgress } from './page.js';
import { SOFTWARE_OPTIONS } from './software.js';

/** A phone may refuse to reserve the default. */
const HEAP_MEGABYTES = 256;

/**
 * Mounts a game in the page's view, behind the progress bar and with its errors on show. The app is `window.app` for
 * the console, and `?paused` starts it paused.
 */
export async function mountScene<Game, Renderer = unknown>(options: MountOptions<Game>): Promise<App<Game, Renderer>> {
  showProgress(0.3, 'Starting the workers');
  const paused = new URLSearchParams(location.search).has('paused');
  const app = await mount<Game, Renderer>(byId('view'), {
    paused,
    heapLimit: HEAP_MEGABYTES,
    ...options,
    ...SOFTWARE_OPTIONS,
  }).catch((error) => {
    // WebKit tells nobody of a top-level await that rejects.
    showProblem(error);
    throw error;
  });
  app.onError(showProblem);
  showProgress(1);
  Object.assign(window, { app });
  return app;
}
