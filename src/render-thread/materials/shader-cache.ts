import {
  BackSide,
  DoubleSide,
  FrontSide,
  type Side,
  VSMShadowMap,
  type WebGLRenderer,
  type WebGLRenderTarget,
} from 'three';
import { now } from '../../shared/clock.js';
import { isBlended, type Pass } from '../../shared/materials/shader-map.js';
import type { GeometryTraits, SceneState, VariantOrigin } from '../../shared/materials/variant.js';
import { normalizeFlags } from '../backend/shaders/geometry-traits.js';
import { drawsPass, normalizeScene, readScene, sceneKey } from '../backend/shaders/scene-state.js';
import type { ProxyContext } from '../core/proxy.js';
import { BlankTextures } from './blank-textures.js';
import { CompileQueue } from './compile-queue.js';
import type { MapCode } from './material-state.js';
import { Shader, type Variant } from './shader.js';
import { ShaderClock } from './shader-clock.js';
import type { FactoryCode } from './vertex-factory.js';

/** Beyond this many shaders, those that have gone longest with nothing to draw are dropped. */
const MAX_SHADERS = 4096;

/** A renderer's shaders and their variants. Look-up goes here first, and then to the compile queue. */
export class ShaderCache {
  readonly renderer: WebGLRenderer;
  /** The faces with which a one-sided material casts shadows. */
  readonly shadowSide: Side;
  readonly litSetUp: LitSetUp;
  readonly blanks = new BlankTextures();
  readonly clock = new ShaderClock();
  support: typeof import('./map-support.js') | undefined;
  /** Nothing is compiled meanwhile. */
  isLoadingSupport = false;
  /** Values can change only between frames. */
  frameCount = 0;
  /** Whether loading is over, so that a compile now is a late one. */
  playing = false;
  readonly shaders = new Map<string, Shader>();
  readonly queue: CompileQueue;
  /** The variants whose state has changed, or that were first needed or drawn, since the owner last emptied this. */
  readonly changed = new Set<Variant>();
  private transmission = false;
  private liveScene: SceneState | undefined;
  private linkStart = 0;

  constructor(private readonly context: ProxyContext) {
    this.renderer = context.renderer;
    this.litSetUp = context.service(createLitSetUp);
    // With three's back faces alone, light leaks under whatever stands on a floor. But front faces shade themselves
    // unless the bias follows the texel, and a host's lights have no such bias.
    const usual = this.renderer.shadowMap.type === VSMShadowMap ? FrontSide : BackSide;
    this.shadowSide = context.guest ? usual : DoubleSide;
    this.queue = new CompileQueue(context, this);
  }

  /** The state of the real scene. Reading it walks the scene, so that is done once, in a frame that needs it. */
  get live(): SceneState {
    this.liveScene ??= readScene(this.context, this.context.offscreen);
    return this.liveScene;
  }

  /** Call it before asking for any map but a plain, unlit one. */
  loadSupport(): void {
    if (this.support || this.isLoadingSupport) return;
    this.isLoadingSupport = true;
    const loading = Promise.all([import('./map-support.js'), this.litSetUp.load?.()]);
    this.context.hold(
      loading
        .then(([support]) => {
          this.support = support;
        })
        .finally(() => {
          this.isLoadingSupport = false;
        }),
    );
  }

  beginFrame(time: number): void {
    this.frameCount++;
    this.clock.set(time);
    this.liveScene = undefined;
  }

  shader(code: MapCode, factory: FactoryCode, pass: Pass, geometry: GeometryTraits): Shader {
    const flags = normalizeFlags(geometry.flags, code.map);
    const key = shaderKey(code, factory, pass, flags);
    const shader =
      this.shaders.get(key) ?? new Shader(this, key, code, factory, pass, { flags, attributes: geometry.attributes });
    // The map's order is that of last use.
    if (!this.shaders.delete(key) && this.shaders.size >= MAX_SHADERS) this.dropUnused();
    this.shaders.set(key, shader);
    return shader;
  }

  /** Asks for the variants that the real scene needs of a shader. */
  request(shader: Shader, origin: VariantOrigin): Variant[] {
    const { live } = this;
    const { map } = shader.code;
    const { pass } = shader;
    if (pass !== 'color' && !(this.renderer.shadowMap.enabled && drawsPass(live, pass))) return [];
    if (map.features.includes('transmission') && !this.transmission) {
      this.transmission = true;
      for (const other of this.shaders.values()) if (other.users.size > 0) this.request(other, origin);
    }
    // Behind a transmissive surface, three draws the opaque objects a second time, into a render target.
    const isBehind = this.transmission && !isBlended(map.blend) && !map.features.includes('transmission');
    const scenes = isBehind ? [live, { ...live, offscreen: 1, toneMapping: 0 }] : [live];
    return scenes.map((scene) => this.enqueue(shader, normalizeScene(scene, map, pass), origin));
  }

  /** Called when three needs a program that a shader has not had before. */
  linking(): void {
    if (!this.queue.busy) this.linkStart = now();
  }

  /** Notes a real draw. This is how a variant that nobody foresaw is recorded, for the report and the next start. */
  drew(shader: Shader): void {
    const { pass } = shader;
    const { program } = shader.shared;
    if (shader.readsTime) this.context.drewTime();
    if (program === shader.drawnProgram) return;
    shader.drawnProgram = program;
    let variant = shader.variantsByProgram.get(program);
    if (variant?.general) {
      variant.used = true;
      variant = variant.general;
    } else if (!variant) {
      // The scene has changed under its specializations.
      shader.pickSpecialization = undefined;
      const offscreen = this.renderer.getRenderTarget() !== null && !this.renderer.xr.isPresenting;
      const scene = normalizeScene(readScene(this.context, offscreen), shader.code.map, pass);
      variant = this.variant(shader, scene, 'draw');
      if (this.linkStart)
        Object.assign(variant, { origin: 'draw', late: this.playing, compileMs: now() - this.linkStart });
      shader.variantsByProgram.set(program, variant);
    }
    this.linkStart = 0;
    if (variant.state !== 'ready') {
      this.queue.checkLink(variant, program);
      if (variant.failure) this.queue.checkLimits(variant);
      this.queue.settle(variant);
      if (variant.failure) for (const user of shader.users) user.refresh();
    }
    if (!variant.used) this.changed.add(variant);
    variant.needed = variant.used = true;
  }

  dispose(): void {
    for (const shader of this.shaders.values()) shader.material.dispose();
    this.queue.dispose();
    this.blanks.dispose();
  }

  /** Asks for one variant of a shader. */
  enqueue(shader: Shader, scene: Partial<SceneState>, origin: VariantOrigin): Variant {
    const variant = this.variant(shader, scene, origin);
    this.queue.add(variant, origin === 'object');
    if (origin === 'object' && !variant.needed) {
      variant.needed = true;
      this.changed.add(variant);
    }
    return variant;
  }

  private variant(shader: Shader, scene: Partial<SceneState>, origin: VariantOrigin): Variant {
    const key = sceneKey(scene);
    let variant = shader.variants.get(key);
    if (variant) return variant;
    const late = this.playing && (origin === 'object' || origin === 'draw');
    const times = { requestedAt: now(), waitMs: 0, compileMs: 0 };
    variant = {
      shader,
      scene,
      state: 'queued',
      origin,
      program: undefined,
      needed: false,
      used: false,
      late,
      ...times,
    };
    shader.variants.set(key, variant);
    this.changed.add(variant);
    return variant;
  }

  private dropUnused(): void {
    for (const shader of this.shaders.values()) {
      if (this.shaders.size < MAX_SHADERS) return;
      const variants = [...shader.variants.values()];
      if (shader.users.size > 0 || variants.some((variant) => this.queue.has(variant))) continue;
      shader.material.dispose();
      this.shaders.delete(shader.key);
      for (const variant of variants) this.changed.add(variant);
    }
  }
}

/** What a stage that has lighting of its own adds to the compiling of shaders. */
interface LitSetUp {
  /** Whether `mount`, or the replacing of a renderer, has yet to finish. */
  isLoading?: boolean;
  /** Comes before the first lit one. */
  load?(): Promise<unknown>;
  /** Stand-ins for the maps that a shadow pass draws into. */
  shadowTargets?(pass: Pass): WebGLRenderTarget[] | undefined;
  /** Gives the lit ones programs for the present lighting. */
  specialize?(): Promise<void>;
  dispose(): void;
}

/** For `context.service`. */
export function createLitSetUp(): LitSetUp {
  return { dispose() {} };
}

/** Also three's `customProgramCacheKey`. */
export function shaderKey(code: MapCode, factory: FactoryCode, pass: Pass, flags: GeometryTraits['flags']): string {
  return `${code.id} ${factory.id} ${pass} ${flags}`;
}
