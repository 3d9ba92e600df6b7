import { QUALITIES } from '../../shared/materials/shader-map.js';
import { checkGlsl, entriesOf } from './checks.js';
import type { MaterialOptions } from './material-options.js';
import { MaterialSource } from './material-source.js';
import type { ParameterSet } from './parameters.js';
import { checkUses } from './shader-function.js';

type Options = MaterialOptions<unknown, string>;

/** The source of `base` with more hooks, parameters and switches. `parameters` has those of both. */
export function extendSource(
  owner: string,
  base: MaterialSource,
  options: Options,
  parameters: ParameterSet,
): MaterialSource {
  const { definition, forced } = base;
  const names = (former: readonly string[], added: object | undefined) => ({
    ...Object.fromEntries(former.map((name) => [name, false])),
    ...added,
  });
  const quality = Object.fromEntries(entriesOf('quality', options.quality ?? {}));
  for (const level of QUALITIES) {
    if (forced[level]) quality[level] = { ...forced[level], ...(quality[level] as object) };
  }
  const merged = {
    vertex: joinHooks(definition.vertex, checkGlsl('vertex', options.vertex ?? '')),
    surface: joinHooks(definition.surface, checkGlsl('surface', options.surface ?? '')),
    uses: [...new Set([...definition.uses, ...checkUses(options.uses ?? [])])],
    parameters: names(definition.parameterNames, options.parameters as object),
    switches: names(definition.switchNames, Object.fromEntries(entriesOf('switches', options.switches ?? {}))),
    quality,
    factories: options.factories ?? definition.factories,
    whilePending: options.whilePending ?? definition.whilePending,
  };
  return new MaterialSource(owner, merged, parameters);
}

/** Each has a block of its own, so that their locals do not clash. */
function joinHooks(first: string, second: string): string {
  return first && second ? `{\n${first}\n}\n{\n${second}\n}` : first || second;
}
