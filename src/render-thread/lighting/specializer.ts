import { Vector2 } from 'three';
import { drawsOffscreen } from '../backend/renderer-access.js';
import { normalizeScene, sceneKey } from '../backend/shaders/scene-state.js';
import { specializationFor } from '../backend/shaders/specialization.js';
import type { ProxyContext } from '../core/proxy.js';
import { createMaterialSystem, type MaterialSystem } from '../materials/material-system.js';
import type { Shader, Variant } from '../materials/shader.js';
import type { CanvasLightRig } from './canvas-light-rig.js';

/** Each is one more program to wait for, so a world of many materials leaves the rest general. */
const MAX_SHADERS = 16;
/** On a smaller canvas a compile costs more than its program can save. */
const MIN_PIXELS = 256 * 256;

/**
 * A lit shader's general program serves any lighting that the slots allow. This gives it a second, with code for the
 * present lighting alone, which draws whenever the lighting is like that. A change of lighting only switches between
 * them: they are compiled at the end of loading, and beside a general program that an object is waiting for anyway.
 */
export class Specializer {
  private readonly system: MaterialSystem;
  /** By the rig's `lightingKey`. */
  private readonly variants = new WeakMap<Shader, Map<number, Variant>>();
  private readonly size = new Vector2();

  /** Make it once loading is over: until then the lighting is still being set up. */
  constructor(
    private readonly context: ProxyContext,
    private readonly rig: CanvasLightRig,
  ) {
    this.system = context.service(createMaterialSystem);
    this.system.cache.litSetUp.specialize = () => this.specializeAll();
    this.system.cache.queue.onReady = ({ shader, origin, general }) => {
      if (origin !== 'object' || general || !isLit(shader)) return;
      const rivals = [...this.system.cache.shaders.values()].filter((other) => other.users.size > 0 && this.has(other));
      if (rivals.length < MAX_SHADERS) this.compile([shader]);
    };
  }

  /** Resolves when the lit shaders have programs for the present lighting. Those that are drawn come first. */
  specializeAll(): Promise<void> {
    const rank = ({ drawnProgram, users }: Shader) => (users.size === 0 ? 2 : drawnProgram ? 0 : 1);
    const shaders = [...this.system.cache.shaders.values()].filter((shader) => isLit(shader) && this.generalOf(shader));
    return this.compile(shaders.sort((first, second) => rank(first) - rank(second)).slice(0, MAX_SHADERS));
  }

  private has(shader: Shader): boolean {
    return this.variants.get(shader)?.has(this.rig.lightingKey) ?? false;
  }

  /** Its ready variant for the real scene. */
  private generalOf(shader: Shader): Variant | undefined {
    const variant = shader.variants.get(sceneKey(normalizeScene(this.system.cache.live, shader.code.map, 'color')));
    return variant?.state === 'ready' ? variant : undefined;
  }

  private async compile(shaders: Shader[]): Promise<void> {
    const { context, system } = this;
    const { width, height } = context.renderer.getDrawingBufferSize(this.size);
    const variants = width * height < MIN_PIXELS ? [] : shaders.flatMap((shader) => this.request(shader) ?? []);
    const isDone = () => variants.every(({ state }) => state === 'ready' || state === 'failed');
    if (isDone()) return;
    const done = new Promise<void>((resolve) => {
      const waiter = { resolve: () => isDone() && system.waiting.delete(waiter) && resolve() };
      system.waiting.add(waiter);
    });
    context.hold(done);
    system.wake();
    await done;
  }

  private request(shader: Shader): Variant | undefined {
    const { rig } = this;
    const general = this.generalOf(shader);
    if (!general) return undefined;
    const variants = this.variants.get(shader) ?? new Map<number, Variant>();
    this.variants.set(shader, variants);
    let variant = variants.get(rig.lightingKey);
    if (variant?.general === general) return variant;
    const specialization = specializationFor(rig.inUse, rig.slotCounts);
    variant = { ...general, state: 'queued', program: undefined, used: false, general, specialization };
    variants.set(rig.lightingKey, variant);
    this.system.cache.queue.add(variant, false);
    shader.pickSpecialization = () => this.pick(variants);
    return variant;
  }

  private pick(variants: Map<number, Variant>) {
    const variant = variants.get(this.rig.lightingKey);
    // What lies behind glass is drawn into a render target, by another program.
    const fits =
      variant?.state === 'ready' && variant.scene.offscreen === Number(drawsOffscreen(this.context.renderer));
    return fits ? variant.specialization : undefined;
  }
}

function isLit({ pass, code }: Shader): boolean {
  return pass === 'color' && code.map.shading !== 'unlit';
}
