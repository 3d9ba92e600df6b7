import { checkFunction } from '../shared/check.js';
import { TwinloopError } from '../shared/errors.js';
import type { EventMap, GameTypes } from '../shared/game-definition.js';
import { inWorker } from '../shared/worker-scope.js';
import type { World } from './core/world.js';
import { hostGame } from './game-host.js';

export interface GameDefinition<Api, Data, Events> extends GameTypes<Awaited<Api>, Data, Events> {
  /** The set-up callback, for running the game in a world that is stepped by hand. */
  setUp(world: World<Events>, ...data: undefined extends Data ? [data?: Data] : [data: Data]): Api;
}

let defined = false;

/**
 * Declares a game. In a worker it also starts to listen for `mount`; elsewhere it does nothing more.
 * `setUp` builds the world, may be async, and returns the functions that the page can call.
 *
 * @example
 * export default defineGame((world: World<{ scored: number }>, data: { level: number }) => ({
 *   score: () => world.emit('scored', data.level),
 * }));
 */
export function defineGame<Api, Data = undefined, Events = EventMap>(
  setUp: (world: World<Events>, data: Data) => Api,
): GameDefinition<Api, Data, Events> {
  checkFunction('the argument of defineGame()', setUp);
  if (inWorker()) {
    if (defined) throw new TwinloopError('INVALID_STATE', 'a worker runs one game, and defineGame() was called twice.');
    defined = true;
    hostGame((world, data) => setUp(world as World<Events>, data as Data));
  }
  return { setUp: (world, ...[data]) => setUp(world, data as Data) };
}
