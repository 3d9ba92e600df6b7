import { type ErrorCode, TwinloopError } from '../../shared/errors.js';
import { forgetOldest } from '../../shared/materials/forget-oldest.js';
import type { MaterialDescription } from '../../shared/materials/messages.js';
import { PASSES, type Pass, PLAIN_MAP } from '../../shared/materials/shader-map.js';
import type { GeometryTraits } from '../../shared/materials/variant.js';
import { attributesOf, type Drawable, flagsOf } from '../backend/shaders/geometry-traits.js';
import { IDLE_CHECK_MS, IDLE_CHECKS } from '../core/frame-loop.js';
import type { ProxyContext } from '../core/proxy.js';
import { MapCode, MaterialState } from './material-state.js';
import { MAX_NAMES, type Shader } from './shader.js';
import { ShaderCache } from './shader-cache.js';
import { codeOf, shouldCache, type VertexFactory } from './vertex-factory.js';

const GREY = [0.2, 0.2, 0.2];
const MAGENTA = [1, 0, 1];

/** A kind of object that the app draws. */
export interface Usage {
  factory: VertexFactory;
  geometry: GeometryTraits;
  castShadow: boolean;
}

export interface KnownMaterial {
  combinations: number;
  factories: readonly string[] | null;
  maps: Map<string, MapCode>;
}

/** What all of a renderer's material bindings share. Once a frame it compiles, and moves on those that wait. */
export class MaterialSystem {
  readonly cache: ShaderCache;
  /** Each is called after a round of work, until it takes itself out. */
  readonly waiting = new Set<{ resolve(): void }>();
  readonly usages = new Map<string, Usage>();
  /** By name, for the report. */
  readonly materials = new Map<string, KnownMaterial>();
  readonly fallbacks: Record<'pending' | 'failed', MaterialState>;
  /** Called in each round of work, before those that wait are. */
  afterCompiling = (): void => {};
  disposed = false;
  private readonly reported = new Set<string>();
  private timer: number | undefined;
  private checksSinceFrame = 0;
  private loaded = false;

  constructor(readonly context: ProxyContext) {
    this.cache = new ShaderCache(context);
    const code = new MapCode({ ...PLAIN_MAP, twoSided: true });
    context.frameTasks.add(({ tick, time }) => this.frame(tick, time));
    this.fallbacks = { pending: MaterialState.plain(code, GREY), failed: MaterialState.plain(code, MAGENTA) };
  }

  /** Notes a material and a kind of object, for the report and for warming other materials on such objects. */
  noteUsage(
    { name, combinations, factories }: MaterialDescription,
    code: MapCode,
    factory: VertexFactory,
    object: Drawable,
    castShadow: boolean,
  ): Usage {
    const known = this.materials.get(name) ?? { combinations, factories, maps: new Map() };
    forgetOldest(this.materials.set(name, known), MAX_NAMES);
    forgetOldest(known.maps.set(code.id, code), MAX_NAMES);
    const flags = flagsOf(object);
    const key = `${codeOf(factory).id} ${flags}`;
    const usage = this.usages.get(key) ?? {
      factory,
      geometry: { flags, attributes: attributesOf(object) },
      castShadow,
    };
    forgetOldest(this.usages.set(key, usage), MAX_NAMES);
    usage.castShadow ||= castShadow;
    return { ...usage, factory, castShadow };
  }

  /** The shaders that draw a map on a kind of object, in the order of `PASSES`. */
  shadersFor(code: MapCode, { factory, geometry, castShadow }: Usage): Shader[] {
    // three has one `castShadow` for all kinds of light.
    const casts = castShadow && PASSES.every((pass) => shouldCache(factory, code.map, pass));
    return (casts ? PASSES : (['color'] as const)).map((pass) =>
      this.cache.shader(this.codeFor(code, pass), codeOf(factory), pass, geometry),
    );
  }

  codeFor(code: MapCode, pass: Pass): MapCode {
    return pass === 'color' ? code : code.shadow(code.map.twoSided || !this.context.guest);
  }

  /** Makes sure that work goes on even if no frame comes. */
  wake(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      // With no frames, as in a hidden tab, compiling goes on without. One slow frame is one check.
      if (++this.checksSinceFrame < IDLE_CHECKS) this.wake();
      else this.work(this.cache.clock.seconds, false);
    }, IDLE_CHECK_MS);
  }

  /** Tells the page once, however many objects and instances it concerns. */
  reportOnce(problem: string, code: ErrorCode = 'SHADER_FAILED'): void {
    if (this.reported.has(problem)) return;
    forgetOldest(this.reported.add(problem), MAX_NAMES);
    this.context.report(new TwinloopError(code, problem));
  }

  dispose(): void {
    this.disposed = true;
    clearTimeout(this.timer);
    this.cache.dispose();
  }

  private frame(tick: number, time: number): void {
    this.cache.playing = this.loaded && tick > 0;
    this.checksSinceFrame = 0;
    this.work(time, true);
  }

  private work(time: number, inFrame: boolean): void {
    const { cache, waiting } = this;
    clearTimeout(this.timer);
    this.timer = undefined;
    cache.beginFrame(time);
    if (!cache.queue.isEmpty && !cache.isLoadingSupport) cache.queue.run(cache.live, inFrame);
    if (cache.queue.isEmpty) cache.queue.announceIdle();
    this.afterCompiling();
    if (waiting.size > 0) for (const waiter of waiting) waiter.resolve();
    if (waiting.size > 0 || !cache.queue.isEmpty) this.wake();
    else this.loaded = true;
  }
}

export function createMaterialSystem(context: ProxyContext): MaterialSystem {
  return new MaterialSystem(context);
}
