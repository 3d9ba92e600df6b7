import { type Camera, Material } from 'three';
import { show } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import { isBlended, isTwoSidedBlend, type Pass } from '../../shared/materials/shader-map.js';
import type { Drawable } from '../backend/shaders/geometry-traits.js';
import type { ProxyContext } from '../core/proxy.js';
import { MaterialProxy } from './material-proxy.js';
import type { MaterialState } from './material-state.js';
import { createMaterialSystem, type MaterialSystem, type Usage } from './material-system.js';
import type { ObjectUniforms, Shader, Variant } from './shader.js';
import { allows, type VertexFactory } from './vertex-factory.js';

export interface BindingOptions {
  /** The `id` of what `useMaterial` returned on the game thread. */
  material: number;
  factory: VertexFactory;
  /** Values for the uniforms that the factory declares. They belong to this object, and are read at each draw. */
  uniforms?: ObjectUniforms;
  castShadow?: boolean;
}

/** A material state, and its shaders. An object changes from one to the next all at once. */
interface Setup {
  state: MaterialState;
  shaders: Shader[];
  variants: Variant[];
}

let hidden: Material | undefined;

/** Keeps an object's materials, for every pass, in step with a material of the game's. */
export class MaterialBinding {
  /** Called before each draw of the object, with the camera of that pass. */
  onBeforeDraw: ((camera: Camera, pass: Pass) => void) | undefined;
  private readonly system: MaterialSystem;
  private proxy!: MaterialProxy;
  private factory: VertexFactory;
  private casts: boolean;
  private usage!: Usage;
  private readonly uniforms: ObjectUniforms;
  private shown: Setup | undefined;
  private wanted: Setup | undefined;
  private fallback: Setup | undefined;
  private endHold: (() => void) | undefined;

  /** @internal */
  constructor(
    private readonly context: ProxyContext,
    private readonly object: Drawable,
    { material, factory, uniforms = {}, castShadow = false }: BindingOptions,
  ) {
    this.system = context.service(createMaterialSystem);
    this.factory = factory;
    this.uniforms = uniforms;
    this.casts = castShadow;
    // Before anything of the object's is replaced.
    findMaterial(context, material);
    this.show(undefined);
    object.onBeforeRender = (_renderer, _scene, camera, _geometry, color) => this.beforeDraw(camera, color);
    object.onAfterRender = (_renderer, _scene, _camera, _geometry, color) => this.afterDraw(color);
    object.onBeforeShadow = (_renderer, _object, _camera, camera, _geometry, depth) => this.beforeDraw(camera, depth);
    object.onAfterShadow = (_renderer, _object, _camera, _shadowCamera, _geometry, depth) => this.afterDraw(depth);
    this.setMaterial(material);
  }

  /** Whether the wait is over: the wanted material is drawn, or the fallback if it failed. */
  get ready(): boolean {
    return !this.endHold;
  }

  /** Whether what is drawn now is blended, and so is best drawn from back to front. */
  get transparent(): boolean {
    return this.shown !== undefined && isBlended(this.shown.state.code.map.blend);
  }

  /** @internal Whether what is drawn now needs its back faces drawn before its front faces. */
  get twoSidedBlend(): boolean {
    return this.shown !== undefined && isTwoSidedBlend(this.shown.state.code.map);
  }

  /** Use this, and not the object's own, which follows once the shadow shaders are ready. */
  get castShadow(): boolean {
    return this.casts;
  }

  set castShadow(castShadow: boolean) {
    if (castShadow === this.casts) return;
    this.casts = castShadow;
    this.refresh();
  }

  setMaterial(id: number): void {
    const proxy = findMaterial(this.context, id);
    if (proxy === this.proxy) return;
    this.proxy?.bindings.delete(this);
    this.context.use(proxy);
    this.context.release(this.proxy);
    this.proxy = proxy;
    proxy.bindings.add(this);
    this.refresh();
  }

  setFactory(factory: VertexFactory): void {
    if (factory === this.factory) return;
    this.factory = factory;
    this.refresh();
  }

  /** Call it when the object's geometry is replaced, or gains or loses an attribute. */
  refresh(): void {
    const { system, proxy, factory, object } = this;
    const { state, description } = proxy;
    const allowed = allows(description, factory, state.code.map);
    if (!allowed) system.reportOnce(`material "${description.name}" cannot be drawn by the "${factory.name}" factory.`);
    this.usage = system.noteUsage(description, state.code, factory, object, this.casts);
    const stale = [this.wanted, this.fallback];
    this.fallback = undefined;
    this.wanted = this.request(allowed ? state : system.fallbacks.failed);
    for (const setup of stale) this.drop(setup);
    this.resolve();
    if (!this.wanted || this.endHold) return;
    system.context.hold(
      new Promise<void>((resolve) => {
        this.endHold = resolve;
      }),
    );
    system.waiting.add(this);
    system.wake();
  }

  /** @internal Shows the best that is ready. */
  resolve(): void {
    const { system, wanted, proxy } = this;
    if (!wanted) return;
    const failed = wanted.variants.find((variant) => variant.failure);
    if (failed) {
      const { failure, excess, shader } = failed;
      const fitting = shader.pass === 'color' ? excess?.fitting : undefined;
      const next = fitting ? wanted.state.withMap(fitting) : system.fallbacks.failed;
      // The fallback fails too if the fault is the factory's, and that has been reported.
      this.wanted = wanted.state === next ? undefined : this.request(next);
      const problem = `material ${show(proxy.description.name)} ${excess?.problem ?? `did not compile${failure}`}`;
      if (this.wanted) system.reportOnce(problem, excess && 'LIMIT_REACHED');
      this.drop(wanted);
      if (this.wanted) this.resolve();
      else this.finish(undefined);
    } else if (isReady(wanted)) {
      this.finish(wanted);
    } else if (this.fallback && !this.shown && isReady(this.fallback)) {
      this.show(this.fallback);
      this.fallback = undefined;
    }
  }

  dispose(): void {
    const { wanted } = this;
    this.proxy.bindings.delete(this);
    this.finish(undefined);
    this.drop(wanted);
    this.context.release(this.proxy);
  }

  private request(state: MaterialState): Setup {
    const { system, usage } = this;
    const { cache, fallbacks } = system;
    const isFallback = state === fallbacks.failed || state === fallbacks.pending;
    const shaders = system.shadersFor(state.code, isFallback ? { ...usage, castShadow: false } : usage);
    for (const shader of shaders) {
      shader.addName(isFallback ? 'fallback' : this.proxy.description.name);
      shader.users.add(this);
    }
    const isNew = !this.shown && !shaders[0].drawnProgram;
    // Asked for first, so that it is compiled first.
    if (isNew && !isFallback && this.proxy.description.whilePending === 'fallback') {
      this.fallback ??= this.request(fallbacks.pending);
    }
    // The material may go on to other textures while this state is still drawn.
    for (const texture of state.textures) this.context.use(texture);
    return { state, shaders, variants: shaders.flatMap((shader) => cache.request(shader, 'object')) };
  }

  private finish(setup: Setup | undefined): void {
    const { fallback } = this;
    this.wanted = this.fallback = undefined;
    this.show(setup);
    this.drop(fallback);
    this.system.waiting.delete(this);
    this.endHold?.();
    this.endHold = undefined;
  }

  private show(setup: Setup | undefined): void {
    const { object, shown } = this;
    const [color, depth, distance] = setup?.shaders ?? [];
    hidden ??= Object.assign(new Material(), { visible: false });
    this.shown = setup;
    object.material = color?.material ?? hidden;
    object.customDepthMaterial = depth?.material;
    object.customDistanceMaterial = distance?.material;
    object.castShadow = depth !== undefined;
    this.drop(shown);
  }

  private drop(setup: Setup | undefined): void {
    if (!setup) return;
    const kept = [this.shown, this.wanted, this.fallback].flatMap((other) => other?.shaders ?? []);
    for (const shader of setup.shaders) if (!kept.includes(shader)) shader.users.delete(this);
    for (const texture of setup.state.textures) this.context.release(texture);
  }

  private beforeDraw(camera: Camera, material: Material): void {
    const shader = this.shaderOf(material);
    if (!shader) return;
    this.onBeforeDraw?.(camera, shader.pass);
    shader.apply((this.shown as Setup).state, this.uniforms);
  }

  private afterDraw(material: Material): void {
    const shader = this.shaderOf(material);
    if (shader) this.system.cache.drew(shader);
  }

  /** None under a host's override material. */
  private shaderOf(material: Material): Shader | undefined {
    if (!this.shown) return undefined;
    for (const shader of this.shown.shaders) if (shader.material === material) return shader;
    return undefined;
  }
}

/**
 * Draws `object` with a material of the game's. The binding owns the object's materials, its `castShadow` and its draw
 * callbacks. The object is not drawn until its shaders and textures are ready, and fences wait until then.
 */
export function bindMaterial(context: ProxyContext, object: Drawable, options: BindingOptions): MaterialBinding {
  return new MaterialBinding(context, object, options);
}

function findMaterial(context: ProxyContext, id: number): MaterialProxy {
  const proxy = context.find(id);
  if (proxy instanceof MaterialProxy) return proxy;
  throw new TwinloopError('INVALID_ARGUMENT', `${id} names no material. Send the id of what useMaterial() gave.`);
}

function isReady({ state, variants }: Setup): boolean {
  return state.ready && variants.every((variant) => variant.state === 'ready');
}
