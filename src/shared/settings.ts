import { checkNumber, type NumberRule } from './check.js';

/** What is fixed for the life of a world. */
export interface WorldSettings {
  /** Ticks in a simulated second, from 1 to 1,000. */
  tickRate: number;
  /** The same seed and inputs give the same ticks. */
  seed: number;
  /**
   * The most that the shared heap may grow to, in megabytes. Pages that are never touched cost no memory. Without it,
   * 1,024, or as much of that as the device grants.
   */
  heapLimit: number | undefined;
  /** No new tick starts while more than this many megabytes of commands wait for the renderer. */
  commandBudget: number;
}

export type WorldOptions = Partial<WorldSettings>;

export const WORLD_DEFAULTS: WorldSettings = { tickRate: 60, seed: 1, heapLimit: undefined, commandBudget: 16 };

const RULES: Record<keyof WorldSettings, NumberRule> = {
  tickRate: { min: 1, max: 1000 },
  seed: { integer: true, min: 0, max: 2 ** 32 - 1 },
  heapLimit: { min: 1, max: 2047 },
  commandBudget: { above: 0, max: 1024 },
};

/** Checks the world's settings among `options`, and returns them alone. */
export function checkWorldSettings(options: WorldSettings): WorldSettings {
  const checked = { ...WORLD_DEFAULTS };
  for (const name of Object.keys(RULES) as (keyof WorldSettings)[]) {
    if (name === 'heapLimit' && options[name] === undefined) continue;
    checked[name] = checkNumber(name, options[name], RULES[name]);
  }
  return checked;
}
