import { invalid } from '../shared/check.js';
import { TwinloopError } from '../shared/errors.js';
import { App } from './app.js';
import { checkBrowser } from './browser-support.js';
import { CanvasPresenter } from './canvas-presenter.js';
import { checkOptions, type MountOptions } from './mount-options.js';
import { Supervisor } from './supervisor.js';

/** `mount`, given the library's own render worker, which only the entry file may name. */
export async function mountWith<Game, Renderer>(
  defaultRender: () => Worker,
  container: HTMLElement,
  options: MountOptions<Game>,
): Promise<App<Game, Renderer>> {
  if (!(container instanceof HTMLElement) || container instanceof HTMLCanvasElement) {
    throw invalid('the container', 'an element to make the canvas in, such as a <div>', container);
  }
  const checked = checkOptions(options, defaultRender);
  checkBrowser();
  if (!HTMLCanvasElement.prototype.transferControlToOffscreen) {
    throw new TwinloopError('NO_WEBGL2', 'this browser has no OffscreenCanvas to hand to a worker. Use a current one.');
  }
  const supervisor = new Supervisor(checked, (owner) => new CanvasPresenter(container, checked, owner));
  await supervisor.start();
  return new App(supervisor);
}
