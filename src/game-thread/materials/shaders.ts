import { checkChoice, checkFunction, withDefaults } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import { forgetOldest } from '../../shared/materials/forget-oldest.js';
import type { CompiledVariant, ShaderQuestion, ShadersReply } from '../../shared/materials/messages.js';
import { QUALITIES, type Quality } from '../../shared/materials/quality.js';
import type { PrecacheProgress, ShaderReport, ShaderState } from '../../shared/materials/variant.js';
import type { VariantList } from '../../shared/materials/variant-list.js';
import { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import type { Material } from './material.js';
import type { MaterialResource } from './material-resource.js';
import { checkMaterial, relinkAll, useMaterial } from './use.js';

export interface PrecacheOptions {
  onProgress?(progress: PrecacheProgress): void;
}

interface Request extends PrecacheOptions {
  question: ShaderQuestion;
  sent: boolean;
  /** What it resolves with if it has to end now. */
  answer: unknown;
  resolve(answer: unknown): void;
}

/** As many as a list may hold. */
const MAX_COMPILED = 4096;
/** A renderer that is silent for this long, as a host's is whose context never comes back, is no longer waited for. */
const SILENCE_MS = 60_000;

/** The game thread's view of a world's shader variants. */
export class Shaders extends Component {
  readonly proxy = 'shaders';
  /** @internal */
  readonly materials = new Set<MaterialResource>();
  private level: Quality = 'high';
  private readonly states = new Map<string, ShaderState>();
  private readonly requests = new Map<number, Request>();
  private readonly compiled = new Map<string, CompiledVariant>();
  private requestCount = 0;
  private silenceTimer: ReturnType<typeof setTimeout> | undefined;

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
    const { onProgress } = withDefaults('precache()', options, { onProgress: () => {} });
    checkFunction('onProgress', onProgress);
    const link = this.link as ComponentLink;
    const question: ShaderQuestion = { ask: 'precache', recipes: [], materials: [] };
    const used: MaterialResource[] = [];
    try {
      if (Array.isArray(what)) {
        for (const material of what) used.push(useMaterial(link, material));
        question.materials = used.map(({ id }) => id);
      } else {
        const { recipes, problem } = (await import('../../shared/materials/variant-list.js')).readVariantList(what);
        question.recipes = recipes;
        const message = `not all of a variant list was warmed: ${problem}. Export the list again.`;
        if (problem) link.report(new TwinloopError('ASSET_INVALID', message));
      }
      return await this.ask(question, { done: 0, failed: 0, total: 0 }, onProgress);
    } finally {
      for (const material of used) this.link?.release(material);
    }
  }

  /** The variants that objects have needed so far, to save as JSON and give to `precache` on a first visit. */
  async exportList(): Promise<VariantList> {
    const { writeVariantList } = await import('../../shared/materials/variant-list.js');
    await this.ask({ ask: 'flush' }, undefined);
    return writeVariantList([...this.compiled.values()].flatMap(({ recipe, needed }) => (needed ? [recipe] : [])));
  }

  /** For each material, the variants that are possible, kept, compiled and used, and why any was compiled late. */
  report(): Promise<ShaderReport> {
    return this.ask<ShaderReport>({ ask: 'report' }, { parallel: false, materials: [] });
  }

  /** @internal The name of the stored cache, if there is one. */
  override describe(): string | null {
    const shaderCache = this.link?.renderSettings?.shaderCache;
    return shaderCache === true ? location.pathname : shaderCache || null;
  }

  /** @internal */
  override publish(link: ComponentLink, fresh: boolean): void {
    for (const [request, open] of this.requests) {
      if (fresh || !open.sent) link.send({ ...open.question, request });
      open.sent = true;
    }
  }

  /** @internal */
  override onReply(reply: ShadersReply): void {
    // A long warm-up is not a start that has hung.
    this.link?.reportProgress();
    if ('started' in reply) {
      this.states.clear();
      const recipes = Array.from(this.compiled.values(), ({ recipe }) => recipe);
      if (recipes.length > 0) this.ask({ ask: 'precache', recipes, materials: [] }, undefined);
    } else if ('states' in reply) {
      for (const [id, state] of reply.states) {
        if (state) this.states.set(id, state);
        else this.states.delete(id);
      }
      for (const variant of reply.compiled) {
        if (!this.compiled.get(variant.key)?.needed) this.compiled.set(variant.key, variant);
      }
      forgetOldest(this.compiled, MAX_COMPILED);
    } else if ('progress' in reply) {
      const open = this.requests.get(reply.request);
      if (open) open.answer = reply.progress;
      open?.onProgress?.(reply.progress);
    } else {
      this.requests.get(reply.request)?.resolve(reply.answer);
      this.requests.delete(reply.request);
    }
    this.restartSilence();
  }

  /** @internal */
  override onRemove(): void {
    this.endRequests();
  }

  private restartSilence(): void {
    clearTimeout(this.silenceTimer);
    if (this.requests.size > 0) this.silenceTimer = setTimeout(() => this.endRequests(), SILENCE_MS);
  }

  private endRequests(): void {
    clearTimeout(this.silenceTimer);
    for (const { resolve, answer } of this.requests.values()) resolve(answer);
    this.requests.clear();
  }

  /** `answer` stands until the renderer gives its own. */
  private async ask<Answer>(
    question: ShaderQuestion,
    answer: Answer,
    onProgress?: PrecacheOptions['onProgress'],
  ): Promise<Answer> {
    if (!this.link?.renderSettings) return answer;
    // What was changed before the question is drawn before the answer.
    if (question.ask !== 'precache') await this.link.world.fence();
    return new Promise((resolve) => {
      this.requests.set(this.requestCount++, { question, sent: false, answer, resolve: resolve as never, onProgress });
      this.markChanged();
      this.restartSilence();
    });
  }
}
