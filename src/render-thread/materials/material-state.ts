import type { BuiltInName } from '../../shared/materials/built-ins.js';
import { contentId } from '../../shared/materials/content-id.js';
import {
  layoutOf,
  PLAIN_MAP,
  type ShaderMap,
  VALUE_FLOATS,
  type ValueLayout,
  wordsOf,
} from '../../shared/materials/shader-map.js';
import type { TextureProxy } from './texture-proxy.js';

const LIT_ONES = ['roughness', 'emissiveIntensity', 'normalScale', 'bumpScale', 'aoMapIntensity'] as const;
/** The built-in parameters whose default is 1. The full table is not in a plain program's download. */
const ONES: string[] = ['opacity', 'depthTest', 'depthWrite', ...LIT_ONES];
const ALPHA_TEST = 0.5;

/** A shader map, with what is worked out once for all the materials that share it. */
export class MapCode {
  readonly layout: ValueLayout;
  /** Where in a state's values each built-in parameter lies, if the map has it. */
  readonly offsets: Record<BuiltInName, number>;
  private shadowCode: MapCode | undefined;

  constructor(
    readonly map: ShaderMap,
    builtIn = plainBuiltIns(map),
    readonly id = contentId(map),
  ) {
    this.layout = layoutOf(map, builtIn);
    const { own } = this.layout;
    this.offsets = Object.fromEntries(builtIn.map((name, at) => [name, (own.length + at) * VALUE_FLOATS])) as never;
  }

  /** The map of its shadow passes. Only what moves a vertex or cuts a hole is left, so most materials share one. */
  shadow(twoSided: boolean): MapCode {
    this.shadowCode ??= new MapCode(shadowMapOf(this.map, twoSided));
    return this.shadowCode;
  }
}

/** A material at one time. A new map or texture makes a new state, and the old one is drawn until that is ready. */
export class MaterialState {
  constructor(
    readonly code: MapCode,
    /** In the order of the map's layout. One that is missing reads as blank. */
    readonly textures: readonly TextureProxy[] = [],
    readonly collections: readonly Float32Array[] = [],
    readonly values = new Float32Array((code.layout.own.length + code.layout.builtIn.length) * VALUE_FLOATS),
  ) {}

  /** For a plain material, a warm-up or a fallback. */
  static plain(code: MapCode, color = [1, 1, 1]): MaterialState {
    const collections = code.map.collections.map(([, fields]) => new Float32Array(fields.length * VALUE_FLOATS));
    const state = new MaterialState(code, [], collections);
    for (const name of code.layout.builtIn) {
      state.values[code.offsets[name]] = name === 'alphaTest' ? ALPHA_TEST : Number(ONES.includes(name));
    }
    state.values.set([...color, 1], code.offsets.color);
    return state;
  }

  get ready(): boolean {
    return this.textures.every((texture) => texture.ready);
  }

  /** The same material, values and all, under a map that has fewer texture slots. */
  withMap(map: ShaderMap): MaterialState {
    const code = new MapCode(map, this.code.layout.builtIn);
    const textures = code.layout.textures.map((name) => this.textures[this.code.layout.textures.indexOf(name)]);
    return new MaterialState(code, textures, this.collections, this.values);
  }
}

/** The built-in parameters of a material that is not physical. */
function plainBuiltIns({ shading, features }: ShaderMap): BuiltInName[] {
  const lit = shading === 'unlit' ? [] : (['metalness', 'emissive', ...LIT_ONES] as const);
  return ['color', 'opacity', 'depthTest', 'depthWrite', ...features, ...lit];
}

function shadowMapOf(map: ShaderMap, twoSided: boolean): ShaderMap {
  const { vertex, parameters, collections } = map;
  if (!map.features.includes('alphaTest')) {
    const functions = map.functions.filter(({ inVertex }) => inVertex);
    const words = wordsOf([vertex, ...functions.map(({ glsl }) => glsl)].join('\n'));
    const defines = map.defines.filter(([name]) => words.has(name));
    return { ...PLAIN_MAP, twoSided, ...(vertex && { vertex, parameters, collections, defines, functions }) };
  }
  const slots = map.slots.filter(([slot]) => slot === 'map' || slot === 'alphaMap');
  return {
    ...map,
    twoSided,
    shading: 'unlit',
    blend: 'masked',
    fog: false,
    toneMapped: false,
    features: ['alphaTest'],
    slots,
  };
}
