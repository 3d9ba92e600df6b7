import { checkChoice } from '../../shared/check.js';
import { forgetOldest } from '../../shared/materials/forget-oldest.js';
import type { CompiledVariant, ShadersReply } from '../../shared/materials/messages.js';
import { QUALITIES, type Quality } from '../../shared/materials/quality.js';
import type { PrecacheProgress, ShaderReport, ShaderState } from '../../shared/materials/variant.js';
import type { VariantList } from '../../shared/materials/variant-list.js';
import { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import type { Material } from './material.js';
import type { MaterialResource } from './material-resource.js';
import type { PrecacheOptions, ShaderRequests } from './shader-requests.js';
import { checkMaterial, relinkAll } from './use.js';

/** As many as a list may hold. */
const MAX_COMPILED = 4096;

/** The game thread's view of a world's shader variants. */
export class Shaders extends Component {
  readonly proxy = 'shaders';
  /** @internal */
  readonly materials = new Set<MaterialResource>();
  private level: Quality = 'high';
  private readonly states = new Map<string, ShaderState>();
  private readonly compiled = new Map<string, CompiledVariant>();
  private requests: ShaderRequests | undefined;

  /** Only this level is compiled. After a change, each object keeps its old shader until the new one is ready. */
  get quality(): Quality {
    return this.level;
  }

  set quality(quality: Quality) {
    if (checkChoice('quality', quality, QUALITIES) === this.level) return;
    const before = this.level;
    this.level = quality;
    relinkAll(this.materials, () => {
      this.level = before;
    });
  }

  /** As the renderer last reported it. `'unused'` until an object or a warm-up has asked for the material's shaders. */
  stateOf(material: Material): ShaderState | 'unused' {
    return this.states.get(checkMaterial('material', material).shaderMapId(this.level)) ?? 'unused';
  }

  /**
   * Compiles and warms variants before they are needed, while drawing goes on. `what` is an exported list, its JSON
   * text, or materials, which are warmed for each kind of object that has been drawn so far. It resolves when these and
   * all variants before them in the queue are done.
   *
   * @example
   * await world.shaders.precache(await (await fetch('/variants.json')).text());
   */
  async precache(
    what: object | string | readonly Material[] = [],
    options: PrecacheOptions = {},
  ): Promise<PrecacheProgress> {
    return (await this.loadRequests()).precache(what, options);
  }

  /** The variants that objects have needed so far, to save as JSON and give to `precache` on a first visit. */
  async exportList(): Promise<VariantList> {
    const { writeVariantList } = await import('../../shared/materials/variant-list.js');
    await (await this.loadRequests()).ask({ ask: 'flush' }, undefined);
    return writeVariantList([...this.compiled.values()].flatMap(({ recipe, needed }) => (needed ? [recipe] : [])));
  }

  /** For each material, the variants that are possible, kept, compiled and used, and why any was compiled late. */
  async report(): Promise<ShaderReport> {
    return (await this.loadRequests()).ask<ShaderReport>({ ask: 'report' }, { parallel: false, materials: [] });
  }

  /** @internal The name of the stored cache, if there is one. */
  override describe(): string | null {
    const shaderCache = this.link?.renderSettings?.shaderCache;
    return shaderCache === true ? location.pathname : shaderCache || null;
  }

  /** @internal */
  override publish(link: ComponentLink, fresh: boolean): void {
    this.requests?.publish(link, fresh);
  }

  /** @internal */
  override onReply(reply: ShadersReply): void {
    // A long warm-up is not a start that has hung.
    this.link?.reportProgress();
    this.requests?.hear(reply);
    if ('started' in reply) {
      this.states.clear();
      const recipes = Array.from(this.compiled.values(), ({ recipe }) => recipe);
      if (recipes.length === 0) return;
      // Without the network a new renderer still draws, and compiles as it goes.
      this.loadRequests().then(
        (requests) => requests.ask({ ask: 'precache', recipes, materials: [] }, undefined),
        () => {},
      );
    } else if ('states' in reply) {
      for (const [id, state] of reply.states) {
        if (state) this.states.set(id, state);
        else this.states.delete(id);
      }
      for (const variant of reply.compiled) {
        if (!this.compiled.get(variant.key)?.needed) this.compiled.set(variant.key, variant);
      }
      forgetOldest(this.compiled, MAX_COMPILED);
    }
  }

  /** @internal */
  override onRemove(): void {
    this.requests?.endAll();
  }

  private async loadRequests(): Promise<ShaderRequests> {
    const { ShaderRequests } = await import('./shader-requests.js');
    this.requests ??= new ShaderRequests(this, () => this.markChanged());
    return this.requests;
  }
}
