/** Maps the name of each event that a game emits to its payload's type. */
export type EventMap = Record<string, unknown>;

declare const types: unique symbol;

/** The types of a game, as the page learns them from `import type game from './game'`. */
export interface GameTypes<Api = unknown, Data = unknown, Events = unknown> {
  readonly [types]?: { api: Api; data: Data; events: Events };
}

export type ApiOf<Game> = Game extends GameTypes<infer Api> ? Api : unknown;
export type DataOf<Game> = Game extends GameTypes<unknown, infer Data> ? Data : unknown;
export type EventsOf<Game> = Game extends GameTypes<unknown, unknown, infer Events> ? Events : EventMap;

export type GameEvent = [name: string, payload: unknown];
