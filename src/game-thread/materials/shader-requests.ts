import { checkFunction, withDefaults } from '../../shared/check.js';
import { TwinloopError } from '../../shared/errors.js';
import type { ShaderQuestion, ShadersReply } from '../../shared/materials/messages.js';
import type { PrecacheProgress } from '../../shared/materials/variant.js';
import type { Component } from '../core/component.js';
import type { ComponentLink } from '../core/component-link.js';
import type { Material } from './material.js';
import type { MaterialResource } from './material-resource.js';
import { useMaterial } from './use.js';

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

/** A renderer that is silent for this long, as a host's is whose context never comes back, is no longer waited for. */
const SILENCE_MS = 60_000;

/** What `world.shaders` has asked of the renderer. A game that asks nothing does not download it. */
export class ShaderRequests {
  private readonly open = new Map<number, Request>();
  private count = 0;
  private silenceTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly owner: Pick<Component, 'link'>,
    private readonly markChanged: () => void,
  ) {}

  async precache(what: object | string | readonly Material[], options: PrecacheOptions): Promise<PrecacheProgress> {
    const { onProgress } = withDefaults('precache()', options, { onProgress: () => {} });
    checkFunction('onProgress', onProgress);
    const { owner } = this;
    const question: ShaderQuestion = { ask: 'precache', recipes: [], materials: [] };
    const used: MaterialResource[] = [];
    try {
      if (Array.isArray(what)) {
        if (owner.link) for (const material of what) used.push(useMaterial(owner.link, material));
        question.materials = used.map(({ id }) => id);
      } else {
        const { recipes, problem } = (await import('../../shared/materials/variant-list.js')).readVariantList(what);
        question.recipes = recipes;
        const message = `not all of a variant list was warmed: ${problem}. Export the list again.`;
        if (problem) owner.link?.report(new TwinloopError('ASSET_INVALID', message));
      }
      return await this.ask(question, { done: 0, failed: 0, total: 0 }, onProgress);
    } finally {
      for (const material of used) owner.link?.release(material);
    }
  }

  /** `answer` stands until the renderer gives its own. */
  async ask<Answer>(
    question: ShaderQuestion,
    answer: Answer,
    onProgress?: PrecacheOptions['onProgress'],
  ): Promise<Answer> {
    const { link } = this.owner;
    if (!link?.renderSettings) return answer;
    // What was changed before the question is drawn before the answer.
    if (question.ask !== 'precache') await link.world.fence();
    return new Promise((resolve) => {
      this.open.set(this.count++, { question, sent: false, answer, resolve: resolve as never, onProgress });
      this.markChanged();
      this.restartSilence();
    });
  }

  publish(link: ComponentLink, fresh: boolean): void {
    for (const [request, open] of this.open) {
      if (fresh || !open.sent) link.send({ ...open.question, request });
      open.sent = true;
    }
  }

  /** Any reply shows that the renderer is at work. */
  hear(reply: ShadersReply): void {
    const open = 'request' in reply ? this.open.get(reply.request) : undefined;
    if (open && 'progress' in reply) {
      open.answer = reply.progress;
      open.onProgress?.(reply.progress);
    } else if (open && 'answer' in reply) {
      open.resolve(reply.answer);
      this.open.delete(reply.request);
    }
    this.restartSilence();
  }

  endAll(): void {
    clearTimeout(this.silenceTimer);
    for (const { resolve, answer } of this.open.values()) resolve(answer);
    this.open.clear();
  }

  private restartSilence(): void {
    clearTimeout(this.silenceTimer);
    if (this.open.size > 0) this.silenceTimer = setTimeout(() => this.endAll(), SILENCE_MS);
  }
}
