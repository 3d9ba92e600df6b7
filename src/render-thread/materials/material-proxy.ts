import type { HeapViews } from '../../shared/heap-views.js';
import type {
  MaterialDescription,
  MaterialMessage,
  PlainProperties,
  ShaderMapDescription,
} from '../../shared/materials/messages.js';
import { isBlended, PLAIN_MAP, VALUE_FLOATS } from '../../shared/materials/shader-map.js';
import type { ProxyContext, RenderProxy } from '../core/proxy.js';
import { MapCode, MaterialState } from './material-state.js';
import { createMaterialSystem } from './material-system.js';
import type { TextureProxy } from './texture-proxy.js';

/** Holds a material's values. It has no three.js material: all instances of a variant share one. */
export class MaterialProxy implements RenderProxy {
  readonly resource = true;
  state!: MaterialState;
  /** Told when `state` is replaced. */
  readonly bindings = new Set<{ refresh(): void }>();

  constructor(
    private readonly context: ProxyContext,
    readonly description: MaterialDescription,
  ) {
    const { plain } = description;
    if (plain) this.state = plainState(plain);
    if (plain && plain.shading !== 'unlit') context.service(createMaterialSystem).cache.loadSupport();
  }

  message({ map, textures, collections }: MaterialMessage): void {
    const { context } = this;
    const former = this.state?.textures ?? [];
    this.state = new MaterialState(
      (context.find(map) as ShaderMapProxy).code,
      textures.map((id) => context.use(id) as TextureProxy),
      collections.map((id) => (context.find(id) as CollectionProxy).values),
    );
    for (const binding of this.bindings) binding.refresh();
    for (const texture of former) context.release(texture);
  }

  command(_opcode: number, pointer: number): void {
    readValues(this.context.heap, pointer, this.state.values);
  }

  dispose(): void {}
}

export class ShaderMapProxy implements RenderProxy {
  readonly resource = true;
  readonly code: MapCode;

  constructor(context: ProxyContext, { id, map, builtIn }: ShaderMapDescription) {
    context.service(createMaterialSystem).cache.loadSupport();
    this.code = new MapCode(map, builtIn, id);
  }

  dispose(): void {}
}

export class CollectionProxy implements RenderProxy {
  readonly resource = true;
  readonly values: Float32Array;

  constructor(
    private readonly heap: HeapViews,
    count: number,
  ) {
    this.values = new Float32Array(count * VALUE_FLOATS);
  }

  command(_opcode: number, pointer: number): void {
    readValues(this.heap, pointer, this.values);
  }

  dispose(): void {}
}

/** The state that `defineMaterial` would lead to, given the same options. */
function plainState({ depthTest, ...base }: PlainProperties): MaterialState {
  const features = base.blend === 'masked' ? ['alphaTest' as const] : [];
  const state = MaterialState.plain(new MapCode({ ...PLAIN_MAP, ...base, vertexColors: true, features }));
  const { builtIn } = state.code.layout;
  state.values[builtIn.indexOf('depthTest') * VALUE_FLOATS] = Number(depthTest);
  state.values[builtIn.indexOf('depthWrite') * VALUE_FLOATS] = Number(!isBlended(base.blend));
  return state;
}

function readValues({ f32 }: HeapViews, pointer: number, values: Float32Array): void {
  for (let index = 0, from = pointer / 4; index < values.length; index++) values[index] = f32[from + index];
}
