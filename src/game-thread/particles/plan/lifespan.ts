import { ATTRIBUTES, LETHAL_CONTACT } from '../effect/attributes.js';
import type { EmitterModules } from '../effect/emitter-modules.js';
import { Variation } from '../effect/inputs.js';
import { type AttributeUse, EmitterGraph, initialNodes } from './emitter-graph.js';

/** What can be told of an emitter's deaths without running it. */
export interface Lifespan {
  /** In seconds. They are 0 and `Infinity` where nothing is known. */
  shortest: number;
  longest: number;
  /** Whether lives are spread evenly between the two, and nothing ends one early. */
  predictable: boolean;
}

export function lifespanOf(settings: EmitterModules): Lifespan {
  const { init } = settings;
  const setter = init.findLast(({ name }) => name === 'lifetime');
  const seconds = setter ? setter.settings.value : Infinity;
  const ends = seconds instanceof Variation && seconds.kind === 'range' ? seconds.keys : [seconds];
  const use: AttributeUse = { written: new Set(), read: new Set(), reportsEnds: false };
  const others = init.filter(({ name }) => name !== 'lifetime');
  const graph = new EmitterGraph({ ...settings, init: others }, use, initialNodes);
  const spared = graph.p.killed;
  graph.spawn('spawn');
  graph.update();
  const meddled = use.written.has(ATTRIBUTES.lifetime) || use.written.has(ATTRIBUTES.age);
  if (meddled || !ends.every((end) => typeof end === 'number'))
    return { shortest: 0, longest: Infinity, predictable: false };
  const predictable = graph.p.killed === spared && !use.written.has(LETHAL_CONTACT);
  return { shortest: Math.min(...ends), longest: Math.max(...ends), predictable };
}
