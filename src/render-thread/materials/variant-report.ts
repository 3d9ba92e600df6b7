import { PASSES, type ShaderMap } from '../../shared/materials/shader-map.js';
import type { MaterialReport, ShaderReport, VariantReport } from '../../shared/materials/variant.js';
import { SCENE_FIELDS } from '../../shared/materials/variant.js';
import { normalizeFlags } from '../backend/shaders/geometry-traits.js';
import { drawsPass } from '../backend/shaders/scene-state.js';
import type { KnownMaterial, MaterialSystem } from './material-system.js';
import type { Variant } from './shader.js';
import { shaderKey } from './shader-cache.js';
import { variantsOf } from './variant-recipes.js';
import { allows, codeOf, shouldCache } from './vertex-factory.js';

export function reportVariants(system: MaterialSystem): ShaderReport {
  const byName = new Map<string, Variant[]>();
  for (const variant of variantsOf(system.cache)) {
    for (const name of variant.shader.names) {
      if (!byName.has(name)) byName.set(name, []);
      byName.get(name)?.push(variant);
    }
  }
  return {
    parallel: system.cache.queue.parallel,
    materials: Array.from(byName, ([name, variants]) => reportMaterial(system, name, variants)),
  };
}

function reportMaterial(system: MaterialSystem, name: string, variants: Variant[]): MaterialReport {
  const known = system.materials.get(name);
  const kept = variants.length + (known ? countUncompiled(system, known) : 0);
  return {
    name,
    possible: Math.max(kept, (known?.combinations ?? 0) * system.usages.size * PASSES.length),
    kept,
    compiled: variants.filter(({ state }) => state === 'ready').length,
    used: variants.filter(({ used }) => used).length,
    compileMs: variants.reduce((sum, { compileMs }) => sum + compileMs, 0),
    variants: variants.map((variant, index): VariantReport => {
      const { shader, state, origin, used, compileMs, waitMs } = variant;
      const report = { map: shader.code.id, factory: shader.factory.source.name, pass: shader.pass };
      const late = variant.late && { lateCause: explain(variant, variants.slice(0, index)) };
      return { ...report, state, origin, used, compileMs, waitMs, ...late };
    }),
  };
}

/** The shaders that every filter lets through, but that no object has needed. */
function countUncompiled(system: MaterialSystem, known: KnownMaterial): number {
  const { cache, usages } = system;
  const keys = new Set<string>();
  for (const code of known.maps.values()) {
    for (const { factory, geometry } of usages.values()) {
      if (!allows(known, factory, code.map)) continue;
      for (const pass of PASSES) {
        if (!shouldCache(factory, code.map, pass) || !drawsPass(cache.live, pass)) continue;
        const passCode = system.codeFor(code, pass);
        keys.add(shaderKey(passCode, codeOf(factory), pass, normalizeFlags(geometry.flags, passCode.map)));
      }
    }
  }
  return [...keys].filter((key) => !cache.shaders.get(key)?.variants.size).length;
}

/** Names what sets a variant apart from the nearest of its material's earlier ones. */
function explain({ shader, scene }: Variant, earlier: Variant[]): string {
  const sameShader = earlier.findLast((other) => other.shader === shader);
  if (sameShader) {
    const changed = SCENE_FIELDS.filter((field) => scene[field] !== sameShader.scene[field]);
    return `the scene changed: ${changed.map((field) => `${field} ${sameShader.scene[field]} to ${scene[field]}`).join(', ')}`;
  }
  const samePass = earlier.filter((other) => other.shader.pass === shader.pass).map((other) => other.shader);
  if (samePass.length === 0)
    return shader.pass === 'color' ? 'first use of the material' : 'first shadow of the material';
  const sameMap = samePass.filter((other) => other.code.id === shader.code.id);
  if (sameMap.some((other) => other.factory.id === shader.factory.id)) {
    return `first use on geometry with ${shader.geometry.flags.join(', ') || 'no attributes'}`;
  }
  if (sameMap.length > 0) return `first use with the "${shader.factory.source.name}" factory`;
  const [nearest] = samePass
    .map((other) => differences(shader.code.map, other.code.map))
    .sort((first, second) => first.length - second.length);
  return `a new shader map: ${nearest.join(', ')}`;
}

function differences(map: ShaderMap, old: ShaderMap): string[] {
  const differs = (field: keyof ShaderMap) => JSON.stringify(map[field]) !== JSON.stringify(old[field]);
  const switches = map.defines.filter(([name, value]) => new Map(old.defines).get(name) !== value);
  const fields = (Object.keys(map) as (keyof ShaderMap)[]).filter((field) => field !== 'defines' && differs(field));
  return [...switches.map(([name, value]) => `${name} = ${value}`), ...fields];
}
