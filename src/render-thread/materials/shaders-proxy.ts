import type { ShadersMessage, ShadersReply } from '../../shared/materials/messages.js';
import type { ShaderState, VariantRecipe } from '../../shared/materials/variant.js';
import type { Frame, ProxyContext, RenderProxy } from '../proxy.js';
import type { MaterialProxy } from './material-proxy.js';
import { createMaterialSystem, type MaterialSystem } from './material-system.js';
import type { Variant } from './shader.js';
import { allows } from './vertex-factory.js';

/** A map is in the first of these states that any of its variants is in. */
const STATES: ShaderState[] = ['failed', 'compiling', 'queued', 'ready'];
const SAVE_DELAY_MS = 250;

interface Batch {
  variants: Variant[];
  done: number;
  onProgress(done: number, failed: number, total: number): void;
}

/** Drives the compile queue from the frame, keeps the stored cache, and answers `world.shaders`. */
export class ShadersProxy implements RenderProxy {
  private readonly system: MaterialSystem;
  private readonly batches = new Set<Batch>();
  private saveTimer: number | undefined;
  private disposed = false;

  constructor(
    private readonly context: ProxyContext,
    private readonly storeName: string | null,
    private readonly id: number,
  ) {
    this.system = context.shared(createMaterialSystem);
    this.system.afterWork = () => this.afterWork();
    if (storeName) context.hold(this.warmFromStore(storeName));
  }

  message(message: ShadersMessage): void {
    const { system } = this;
    const { request } = message;
    if (message.ask !== 'precache') {
      const answering = import('./variant-report.js').then(({ listVariants, reportVariants }) =>
        this.reply({ request, answer: (message.ask === 'list' ? listVariants : reportVariants)(system) }),
      );
      this.context.hold(answering);
      return;
    }
    const { cache } = system;
    const variants = message.recipes.map((recipe) => cache.replay(recipe, 'precache'));
    for (const id of message.materials) {
      const { state, description } = this.context.find(id) as MaterialProxy;
      for (const usage of system.usages.values()) {
        if (!allows(description, usage.factory, state.code.map)) continue;
        for (const shader of system.shadersFor(state.code, usage)) {
          shader.names.add(description.name);
          variants.push(...cache.request(shader, 'precache'));
        }
      }
    }
    this.watch([...variants, ...cache.queue.pending], (done, failed, total) => {
      this.reply({ request, progress: { done, failed, total } });
      if (done === total) this.reply({ request, answer: { done, failed, total } });
    });
  }

  prepare({ tick, time }: Readonly<Frame>): void {
    this.system.frame(tick, time);
  }

  dispose(): void {
    this.disposed = true;
    if (this.saveTimer !== undefined) this.save();
  }

  private async warmFromStore(name: string): Promise<void> {
    const recipes: VariantRecipe[] = await (await import('./variant-store.js')).loadVariants(name);
    if (this.disposed) return;
    const variants = recipes.map((recipe) => this.system.cache.replay(recipe, 'store'));
    await new Promise<void>((resolve) => this.watch(variants, (done, _failed, total) => done === total && resolve()));
  }

  private watch(variants: Variant[], onProgress: Batch['onProgress']): void {
    this.batches.add({ variants: [...new Set(variants)], done: -1, onProgress });
    this.system.wake();
  }

  private afterWork(): boolean {
    if (this.system.cache.changed.size > 0) this.publishChanges();
    if (this.batches.size === 0) return false;
    for (const batch of this.batches) {
      const count = (state: ShaderState) => batch.variants.filter((variant) => variant.state === state).length;
      const failed = count('failed');
      const done = failed + count('ready');
      if (done === batch.variants.length) this.batches.delete(batch);
      if (done !== batch.done) batch.onProgress(done, failed, batch.variants.length);
      batch.done = done;
    }
    return this.batches.size > 0;
  }

  private publishChanges(): void {
    const { changed, shaders } = this.system.cache;
    const ranks = new Map([...changed].map(({ shader }) => [shader.code.id, STATES.length - 1]));
    for (const { code, variants } of shaders.values()) {
      if (!ranks.has(code.id)) continue;
      for (const { state } of variants.values()) {
        ranks.set(code.id, Math.min(ranks.get(code.id) as number, STATES.indexOf(state)));
      }
    }
    this.reply({ states: [...ranks].map(([id, rank]) => [id, STATES[rank]]) });
    if (this.storeName && [...changed].some(({ needed }) => needed)) {
      this.saveTimer ??= setTimeout(() => this.save(), SAVE_DELAY_MS);
    }
    changed.clear();
  }

  private async save(): Promise<void> {
    clearTimeout(this.saveTimer);
    this.saveTimer = undefined;
    await (await import('./variant-store.js')).saveVariants(this.storeName as string, this.system.cache);
  }

  private reply(reply: ShadersReply): void {
    this.context.reply(this.id, reply);
  }
}
