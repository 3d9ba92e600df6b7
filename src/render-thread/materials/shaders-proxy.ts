import type { ShadersMessage, ShadersReply } from '../../shared/materials/messages.js';
import type { ShaderState } from '../../shared/materials/variant.js';
import { sceneKey } from '../backend/shaders/scene-state.js';
import type { ProxyContext, RenderProxy } from '../core/proxy.js';
import type { MaterialProxy } from './material-proxy.js';
import { createMaterialSystem, type MaterialSystem } from './material-system.js';
import type { CurrentFactory } from './precache.js';
import { recipeOf } from './variant-recipes.js';

/** A map is in the first of these states that any of its variants is in. */
const STATES: ShaderState[] = ['failed', 'compiling', 'queued', 'ready'];
const SAVE_DELAY_MS = 250;

/** Keeps the stored cache, and answers `world.shaders`. */
export class ShadersProxy implements RenderProxy {
  private readonly system: MaterialSystem;
  private saveTimer: number | undefined;
  /** Ends when the last precache has queued its variants. The next one must count them. */
  private queued: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly context: ProxyContext,
    private readonly storeName: string | null,
    private readonly id: number,
    private readonly currentFactory: CurrentFactory,
  ) {
    this.system = context.service(createMaterialSystem);
    this.system.afterCompiling = () => this.publishChanges();
    this.reply({ started: true });
    if (storeName) context.hold(this.warmFromStore(storeName));
  }

  message(message: ShadersMessage): void {
    this.context.hold(this.answer(message));
  }

  dispose(): void {
    this.system.afterCompiling = () => {};
    if (this.saveTimer !== undefined) this.save();
  }

  /** A precache goes on after this has resolved, so fences do not wait for it. */
  private async answer(message: ShadersMessage): Promise<void> {
    const { system, context } = this;
    const { request } = message;
    if (message.ask !== 'precache') {
      this.publishChanges();
      const answer = message.ask === 'report' && (await import('./variant-report.js')).reportVariants(system);
      return this.reply({ request, answer });
    }
    const materials = message.materials.map((id) => context.find(id) as MaterialProxy);
    const queued = Promise.all([import('./precache.js'), this.queued]).then(([{ precache }]) =>
      precache(system, message.recipes, materials, this.currentFactory, (progress) => {
        this.reply({ request, progress });
        if (progress.done === progress.total) this.reply({ request, answer: progress });
      }),
    );
    this.queued = queued.catch(() => {});
    await queued;
  }

  private async warmFromStore(name: string): Promise<void> {
    const recipes = await (await import('./variant-store.js')).loadVariants(name);
    if (recipes.length === 0) return;
    await (await import('./precache.js')).warmStored(this.system, recipes, this.currentFactory);
  }

  private publishChanges(): void {
    const { changed, shaders } = this.system.cache;
    if (changed.size === 0) return;
    const ranks = new Map([...changed].map(({ shader }) => [shader.code.id, STATES.length]));
    for (const { code, variants } of shaders.values()) {
      if (!ranks.has(code.id)) continue;
      for (const { state } of variants.values()) {
        ranks.set(code.id, Math.min(ranks.get(code.id) as number, STATES.indexOf(state)));
      }
    }
    const ready = [...changed].filter(({ state, shader }) => state === 'ready' && shaders.has(shader.key));
    this.reply({
      states: [...ranks].map(([id, rank]) => [id, STATES[rank]]),
      compiled: ready.map((variant) => ({
        key: `${variant.shader.key} ${sceneKey(variant.scene)}`,
        recipe: recipeOf(variant),
        needed: variant.needed,
      })),
    });
    if (this.storeName && ready.some(({ needed }) => needed)) {
      this.saveTimer ??= setTimeout(() => this.save(), SAVE_DELAY_MS);
    }
    changed.clear();
  }

  private save(): void {
    clearTimeout(this.saveTimer);
    this.saveTimer = undefined;
    import('./variant-store.js').then(
      ({ saveVariants }) => saveVariants(this.storeName as string, this.system.cache),
      // The load has reported it.
      () => {},
    );
  }

  private reply(reply: ShadersReply): void {
    this.context.reply(this.id, reply);
  }
}
